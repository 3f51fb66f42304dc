#include "browser/browser.hpp"
#include "master/render/comparison_page.hpp"

namespace tessarun::test {
namespace {

using ComparisonPage = BrowserTest;

TEST_F(ComparisonPage, ShowsTheFiguresTheSplitAndTheTitleAsText) {
  const render::Recording recording{"</script><b>x",
                                    {32, 16},
                                    {{.seconds = {1e-6F, 3e-6F}}},
                                    image::encode_png({1, 1, {0, 0, 0}})};
  const master::Comparison comparison{
      2, 2, {{2, {{"forest", {0.25}, {{0, 0, 20, 16}, {20, 0, 12, 16}}}}}}};
  master::write_comparison_page(scratch.path("p.html"), recording, comparison);
  const Shown shown =
      show(scratch.path("p.html"), "", R"(addEventListener('load', () => setTimeout(() => {
    const at = (x) => element('frame').getContext('2d').getImageData(x, 300, 1, 1).data.slice(0, 3);
    element('frame-title').textContent = [at(800), at(100)[2] > at(100)[0], at(1200)[2] < at(1200)[0],
                                          Chart.getChart('chart').data.datasets[0].data].join(' ');
  }, 500)))");
  EXPECT_THAT(shown.inside("subject"), testing::StartsWith("&lt;/script&gt;&lt;b&gt;x."));
  EXPECT_THAT(shown.document, testing::HasSubstr("<td>forest</td><td>25.0 (25)</td>"));
  EXPECT_EQ(shown.inside("frame-title"), "255,255,255 true true 25");
}

}  // namespace
}  // namespace tessarun::test

#include "browser/browser.hpp"
#include "master/render/comparison_page.hpp"

namespace tessarun::test {
namespace {

using ComparisonPage = BrowserTest;

TEST_F(ComparisonPage, ShowsTheFiguresTheSplitAndTheTitleAsText) {
  render::Recording recording{"</script><b>x",
                              {32, 16},
                              {5, {.seconds = {1e-6F, 3e-6F}}},
                              image::encode_png({1, 1, {0, 0, 0}})};
  for (int frame = 0; frame < 5; ++frame)
    recording.frames[frame].lens.eye.x = static_cast<float>(frame < 3 ? frame : 50 + frame);
  const std::vector<render::Replay::Region> regions{{{0, 0, 20, 16}, 0.75},
                                                    {{20, 0, 12, 16}, 1.25}};
  const master::Comparison comparison{
      2,
      2,
      {{2,
        {{"even", std::vector(5, 0.5)}, {"forest", {0.25, 0.25, 0.25, 0.25, 0.1}, {5, regions}}}}}};
  master::write_comparison_page(scratch.path("p.html"), recording, comparison);
  const Shown shown =
      show(scratch.path("p.html"), "", R"(addEventListener('load', () => setTimeout(() => {
    const at = (x) => element('frame').getContext('2d').getImageData(x, 100, 1, 1).data.slice(0, 3);
    element('totals-title').textContent = [at(800), at(100)[2] > at(100)[0], at(1200)[2] < at(1200)[0], data.cuts].join(' ');
    const { right, top } = element('imbalance-chart').getBoundingClientRect();
    element('imbalance-chart').dispatchEvent(new MouseEvent('click', { clientX: right - 9, clientY: top + 90 }));
  }, 500)))");
  EXPECT_THAT(shown.inside("subject"), testing::StartsWith("&lt;/script&gt;&lt;b&gt;x."));
  EXPECT_THAT(shown.document,
              testing::HasSubstr(R"(<td>forest</td><td class="best">22.0% (25%)</td>)"));
  EXPECT_EQ(shown.inside("totals-title"), "255,255,255 true true 3");
  EXPECT_EQ(shown.inside("frame-title"), "Frame 4: forest leaves 10.0% imbalance");
}

}  // namespace
}  // namespace tessarun::test

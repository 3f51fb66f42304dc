#include "browser/browser.hpp"
#include "master/study/page.hpp"

namespace tessarun::test {
namespace {

using namespace master::study;
using StudyPage = BrowserTest;
using testing::HasSubstr;

TEST_F(StudyPage, DrawsCurvesAndATimelineWithTheirMarksAndUsersTextAsText) {
  Study study{.title = "</script><b>x", .conditions = {.launcher = "simulate"}};
  study.points = {{"a", {1}}, {"b", {2}}, {"c", {4}, {{"file", "<img src=x>"}}}};
  std::vector<Row> rows{
      {study.points.data(), {{.seconds = 8, .ranks = {{1, 8}}}}},
      {&study.points[1],
       {{.seconds = 5, .is_oversubscribed = true, .ranks = {{1, 4, 0, 1}, {1, 3, 0.5, 0, 1.5}}}}},
      {&study.points[2], {}, {"<i>broke"}}};
  analyse(study, rows);
  std::filesystem::create_directory(scratch.path("runs"));
  static_cast<void>(scratch.file("runs/b-1.json", ""));
  static_cast<void>(scratch.file("runs/b-1.trace.json", R"({"traceEvents": [
    {"ph": "X", "cat": "task", "pid": 0, "tid": 3, "ts": 0, "dur": 1000, "args": {"count": 1, "active_us": 1000}},
    {"ph": "i", "cat": "split", "pid": 0, "tid": 3, "ts": 500, "args": {"count": 1}}]})"));
  write_page(scratch.path("p.html"), study, rows, Folder(scratch.path()));

  const Shown shown = show(scratch.path("p.html"), "", R"(addEventListener('load', () => {
    const chart = Chart.getChart('speedup-chart');
    const at = (x) => element('timeline').getContext('2d').getImageData(3 * x, 3 * 33, 1, 1).data.slice(0, 3);
    element('fits').textContent = [chart.options.plugins.title.text, chart.data.datasets[0].data.map(({ y }) => y),
                                   Chart.getChart('ranks-chart').data.datasets[3].data, at(300), at(531)].join(' | ');
  }))");
  EXPECT_EQ(shown.inside("fits"),
            "Speed-up (simulated; hollow points are oversubscribed) | 1,1.6 | 0,1.5 | 0,114,178 | "
            "240,160,0");
  EXPECT_EQ(shown.inside("title"), "&lt;/script&gt;&lt;b&gt;x");
  EXPECT_THAT(shown.inside("failures"), HasSubstr("file=&lt;img src=x&gt;. &lt;i&gt;broke"));
  EXPECT_THAT(shown.document, HasSubstr("<td>80%</td>"));
  EXPECT_THAT(shown.document, HasSubstr("<td>simulated, 1 FAILED</td>"));
}

}  // namespace
}  // namespace tessarun::test

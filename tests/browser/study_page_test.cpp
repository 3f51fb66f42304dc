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
  std::vector<Row> rows{{study.points.data(),
                         {{.seconds = 6,
                           .whole_seconds = 8,
                           .phases = {{"compute", 6}, {"write", 2}},
                           .ranks = {{1, 8}}}}},
                        {&study.points[1],
                         {{.seconds = 3,
                           .whole_seconds = 5,
                           .phases = {{"compute", 3}, {"write", 2}},
                           .is_oversubscribed = true,
                           .ranks = {{1, 4, 0, 1}, {1, 3, 0.5, 0, 1.5}}}}},
                        {&study.points[2], {}, {"<i>broke"}}};
  analyse(study, rows);
  std::filesystem::create_directory(scratch.path("runs"));
  static_cast<void>(scratch.file("runs/b-1.json", ""));
  static_cast<void>(scratch.file("runs/b-1.trace.json", R"({"traceEvents": [
    {"ph": "X", "cat": "task", "pid": 0, "tid": 3, "ts": 0, "dur": 1000, "args": {"count": 1, "active_us": 1000}},
    {"ph": "i", "cat": "split", "pid": 0, "tid": 3, "ts": 500, "args": {"count": 1}},
    {"ph": "X", "cat": "phase", "name": "write", "pid": 0, "tid": 10000, "ts": 1000, "dur": 1000, "args": {"count": 1, "active_us": 1000}}]})"));
  write_page(scratch.path("p.html"), study.title, {{"", scratch.path(), &study, rows}});

  const Shown shown = show(scratch.path("p.html"), "", R"(addEventListener('load', () => {
    const texts = (selector) => [...document.querySelectorAll(selector)].map((node) => node.textContent.trim());
    const timeline = element('timeline 2 ranks-chart');
    const [task, write] = ['#0072b2', '#e69f00'].map((fill) => timeline.querySelector(`rect[fill="${fill}"]`).getBBox());
    element('fits').textContent = [texts('#speedup-chart .title'), texts('#speedup-chart .series title'), texts('#phases-chart .key'),
      Math.round(write.x - task.x - task.width), Math.round(write.width - task.width), timeline.querySelectorAll('.split').length].join(' | ');
  }))");
  EXPECT_EQ(shown.inside("fits"),
            "Speed-up (simulated, oversubscribed) | 1 rank: 1 simulated,2 ranks: 1.6 simulated, "
            "oversubscribed | compute,write | 0 | 0 | 1");
  EXPECT_EQ(shown.inside("title"), "&lt;/script&gt;&lt;b&gt;x");
  EXPECT_THAT(shown.inside("failures"), HasSubstr("file=&lt;img src=x&gt;. &lt;i&gt;broke"));
  EXPECT_THAT(shown.document, HasSubstr("<td>80%</td>"));
  EXPECT_THAT(shown.document, HasSubstr("<td>simulated, 1 FAILED</td>"));
}

TEST_F(StudyPage, DrawsStudiesTogetherAndSavesWhatIsShown) {
  Study study{.title = "Two"};
  study.points = {{"a", {1}}, {"b", {4}}};
  const auto timed = [](double seconds) {
    return Record{.seconds = seconds,
                  .whole_seconds = seconds,
                  .phases = {{"compute", seconds}},
                  .ranks = {{1, seconds}}};
  };
  std::vector<Row> rows{{study.points.data(), {timed(8), timed(9)}},
                        {&study.points[1], {timed(3), timed(4)}}};
  analyse(study, rows);
  write_page(scratch.path("p.html"), "Two",
             {{"old", scratch.path(), &study, rows}, {"new", scratch.path(), &study, rows}});

  const Shown shown = show(scratch.path("p.html"), "", R"(addEventListener('load', () => {
    const chart = element('speedup-chart');
    const [one, other] = [...chart.querySelectorAll('.bar')].map((bar) => bar.getBBox());
    const saved = [];
    download = (name, address) => saved.push([name, decodeURIComponent(address).split('stroke-dasharray="1 3"').length - 1]);
    const save = () => chart.parentElement.querySelector('button').click();
    save();
    [...chart.querySelectorAll('.key')].find((key) => key.textContent === 'Amdahl fit').onclick();
    save();
    element('fits').textContent = [one.x + one.width <= other.x, ...saved].join(' ');
  }))");
  // Two fits and their entry in the legend.
  EXPECT_EQ(shown.inside("fits"), "true two-speedup.svg,3 two-speedup.svg,0");
  EXPECT_THAT(shown.document, HasSubstr("<td>new: 4 ranks</td><td>3.5\n3 to 4</td><td>2.43\n2 to "
                                        "3</td><td>61%\n50% to 75%</td>"));
}

}  // namespace
}  // namespace tessarun::test

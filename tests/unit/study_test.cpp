#include <gmock/gmock.h>

#include "common/farm/wire.hpp"
#include "common/math/random.hpp"
#include "master/study/command.hpp"
#include "master/study/table.hpp"

namespace tessarun::test {
namespace {

using namespace master::study;
using testing::ElementsAre;
using testing::HasSubstr;

/// A study with one run of each point.
struct Timed {
  void add(Layout layout, double seconds, const Values& values = {}, Record record = {}) {
    study.points.push_back({"", layout, values});
    record.seconds = seconds;
    record.whole_seconds += seconds;
    record.ranks.resize(layout.ranks, {layout.threads, 0.75 * seconds});
    records.push_back(std::move(record));
  }

  [[nodiscard]] std::vector<Row> rows() const {
    std::vector<Row> rows;
    for (const Point& point : study.points) rows.push_back({&point, {records[rows.size()]}});
    analyse(study, rows);
    return rows;
  }

  [[nodiscard]] std::vector<master::study::Findings> report() const {
    return {{"", {}, &study, rows()}};
  }

  Study study;
  std::vector<Record> records;
};

// The ranks and levels are those of the sign test's tables.
TEST(StudyFigures, TheMediansIntervalHasTheBinomialsRanks) {
  for (const auto& [count, rank, confidence] : {std::tuple{1, 1, 0.0},
                                                {3, 1, 0.75},
                                                {6, 1, 0.96875},
                                                {10, 2, 0.97852},
                                                {20, 6, 0.95861},
                                                {100, 40, 0.96480}}) {
    std::vector<double> values(count);
    for (int index = 0; index < count; ++index) values[index] = count - index;
    const Median median = median_of(values);
    EXPECT_EQ(median.value, (count + 1) / 2.0);
    EXPECT_EQ(median.low, rank);
    EXPECT_EQ(median.high, count + 1 - rank);
    EXPECT_NEAR(median.confidence, confidence, 1e-5);
  }
}

TEST(StudyFigures, RecoverAmdahlsSerialShareWithoutOversubscribedPoints) {
  Timed timed;
  for (const int ranks : {1, 2, 8}) timed.add({ranks}, 5 + 95.0 / ranks);
  timed.add({64}, 90, {}, {.is_oversubscribed = true});
  const std::vector<Row> rows = timed.rows();
  EXPECT_EQ(rows[0].compute.efficiency.value().value, 1);
  EXPECT_FALSE(rows[0].compute.karp_flatt);
  EXPECT_NEAR(rows[2].compute.speedup.value().value, 100 / 16.875, 1e-9);
  EXPECT_NEAR(rows[2].compute.karp_flatt.value(), 0.05, 1e-9);
  EXPECT_NEAR(rows[3].compute.amdahl_serial.value(), 0.05, 1e-9);
  EXPECT_THAT(terminal_table(timed.report()).back(), HasSubstr("oversubscribed"));
}

TEST(StudyFigures, TheWholeTimeCountsWhatComputeTimeLeavesOut) {
  Timed timed;
  timed.add({1}, 90, {}, {.whole_seconds = 10});
  timed.add({9}, 10, {}, {.whole_seconds = 10});
  const Row row = timed.rows()[1];
  EXPECT_EQ(row.compute.speedup.value().value, 9);
  EXPECT_EQ(row.whole.speedup.value().value, 5);
  EXPECT_NEAR(row.whole.amdahl_serial.value(), 0.1, 1e-9);
  EXPECT_THAT(terminal_table(timed.report()).back(),
              testing::ContainsRegex("20.00 +- +5.00 +56% +- +10.00 +9.00"));
}

TEST(StudyFigures, ARunThatSharedItsCoresIsFlaggedAndNotFitted) {
  for (const int starved : {1, 2}) {
    Timed timed;
    for (const int ranks : {1, 2}) timed.add({ranks}, 10, {}, {.is_contended = ranks == starved});
    EXPECT_FALSE(timed.rows()[1].whole.amdahl_serial);
    EXPECT_THAT(terminal_table(timed.report())[starved], HasSubstr("SHARED CORES in 1 of 1 run"));
  }
}

TEST(StudyFigures, TheBaselineIsTheFastestOneCoreSettingOfTheFamily) {
  Timed timed;
  timed.add({1}, 40, {{"halo-depth", "1"}});
  timed.add({1}, 10, {{"halo-depth", "32"}});
  timed.add({2, 2}, 10, {{"halo-depth", "1"}});
  timed.add({1}, 1);
  timed.study.points.back().family = "another kernel";
  EXPECT_EQ(timed.rows()[2].compute.efficiency.value().value, 0.25);
}

TEST(StudyFigures, WeakScalingComparesRatesOfWork) {
  Timed timed;
  timed.study.is_weak = true;
  timed.add({1}, 2, {}, {.work = 100});
  timed.add({4}, 2.5, {}, {.work = 400});
  timed.add({4}, 1, {}, {.work = 200});
  const std::vector<Row> rows = timed.rows();
  EXPECT_DOUBLE_EQ(rows[1].compute.efficiency.value().value, 0.8);
  EXPECT_DOUBLE_EQ(rows[2].compute.efficiency.value().value, 1);
  EXPECT_FALSE(rows[1].compute.karp_flatt);
}

TEST(StudyFigures, WithoutAOneCoreRunItSaysThatTheBaselineIsSummed) {
  Timed timed;
  timed.add({4, 2}, 3);
  EXPECT_EQ(timed.rows()[0].compute.efficiency.value().value, 0.75);
  EXPECT_THAT(csv_of(timed.report()), HasSubstr("summed compute time"));
}

TEST(StudyFigures, OnlyResultsOfOneProblemMustAgree) {
  Timed timed;
  for (const char* result : {"7", "7", "8"}) timed.add({1}, 1, {}, {.result = result});
  EXPECT_FALSE(timed.rows()[0].agrees);
  timed.study.points.back().problem = "another";
  EXPECT_TRUE(std::ranges::all_of(timed.rows(), &Row::agrees));
}

TEST(StudyCommand, FillsPlaceholdersOnceAndLeavesOtherBraces) {
  EXPECT_THAT(fill({"{10*cores}x{100*ranks^0.5}", "{a}{b}", "{c", "{1*x}", "--", "z"}, {4, 3},
                   {{"a", "{b}"}, {"b", "2"}, {"flag", "x y"}}),
              ElementsAre("120x200", "{b}2", "{c", "{1*x}", "--flag=x y", "--", "z"));
  EXPECT_THAT(fill({"{{w}*nodes}"}, {8, 1, 4}, {{"w", "7"}, {"size", "{3*ranks}"}}),
              ElementsAre("14", "--size=24"));
}

TEST(StudyCommand, RoundsOnlyWhatBeginsAsAWholeNumber) {
  EXPECT_THAT(fill({"{0.04*cores^-0.5}", "{3*cores^-0.5}", "{3.0*cores^-0.5}", "{1*cores^-1}",
                    "{2.5e6*cores}"},
                   {4}, {}),
              ElementsAre("0.02", "2", "1.5", "0.25", "10000000"));
}

TEST(StudyOrder, EachRepeatHasEveryPointInAnOrderOfItsOwn) {
  Study study{.repeats = 2};
  for (int point = 0; point < 12; ++point) study.points.push_back({std::to_string(point)});
  std::array<Words, 2> orders;
  for (const master::study::Run& run : study.runs_in_order())
    orders.at(run.repeat - 1).push_back(run.point.name);
  EXPECT_EQ(std::set(orders[0].begin(), orders[0].end()).size(), 12U);
  EXPECT_THAT(orders[0], testing::UnorderedElementsAreArray(orders[1]));
  EXPECT_NE(orders[0], orders[1]);
}

TEST(Lanes, KeepTheirTotalsAndTheirExtentWithinTheirRoom) {
  KeyedRandom random(1);
  SpanLog lane;
  lane.keep(50);
  double now = 0;
  for (std::uint64_t task = 1; task <= 20'000; ++task) {
    now += random.unit();
    lane.add(now, now + 1, task);
    now += 1;
    ASSERT_LE(lane.spans().size(), 50U);
  }
  Span total{.count = 0};
  for (const Span& span : lane.spans()) {
    ASSERT_GE(span.start, total.end);
    total = {0, span.end, total.seconds + span.seconds, 0, total.count + span.count};
  }
  EXPECT_GT(lane.spans().size(), 20U);
  EXPECT_EQ(total.end, now);
  EXPECT_EQ(total.count, 20'000U);
  EXPECT_NEAR(total.seconds, 20'000, 1e-6);
}

TEST(Wire, CarriesNestedValuesAndRefusesAShortMessage) {
  using Nested = std::map<int, std::vector<std::string>>;
  const Nested value{{-1, {}}, {4, {"", std::string("a\0b", 3)}}};
  const Bytes bytes = farm::to_wire(value);
  EXPECT_EQ(farm::from_wire<Nested>(bytes), value);
  EXPECT_THROW(static_cast<void>(farm::from_wire<Nested>(bytes.substr(0, bytes.size() - 1))),
               std::out_of_range);
}

}  // namespace
}  // namespace tessarun::test

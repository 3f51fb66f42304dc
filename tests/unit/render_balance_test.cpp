#include <gmock/gmock.h>

#include "common/math/random.hpp"
#include "common/math/statistics.hpp"
#include "common/render/balance/features.hpp"
#include "common/render/balance/online_trainer.hpp"
#include "common/render/balance/replay.hpp"
#include "common/render/balance/training.hpp"
#include "common/render/layouts.hpp"
#include "support/scratch.hpp"

namespace tessarun::test {
namespace {

using render::CostMap;
using render::Grid;
using render::Rect;
using render::Split;

template <class Density>
CostMap map_of(const Grid& grid, Density density) {
  CostMap map = CostMap::by_area(grid);
  for (int cell = 0; cell < grid.cells(); ++cell)
    map.costs[cell] *= static_cast<float>(density(grid.rect_of(cell)));
  return map;
}

/// Counts the pixels that lie in `rect`, and returns their cost.
double cover(Rect rect, const CostMap& map, std::vector<int>& visits) {
  double cost = 0;
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) {
      ++visits.at(y * map.grid.width + x);
      const int cell = map.grid.cell_at(x, y);
      cost += map.costs[cell] / static_cast<double>(map.grid.rect_of(cell).pixels());
    }
  }
  return cost;
}

TEST(KdSplit, CoversEveryPixelOnceOnPacketEdges) {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    KeyedRandom random(seed);
    const Grid grid{1 + random.below(90), 1 + random.below(60)};
    const CostMap map = map_of(grid, [&](Rect) { return random.below(3) * random.below(50); });
    const int count = 1 + random.below(40);
    const render::CostTable table(map);
    const std::vector<Rect> regions = table.split(count);
    std::vector<int> visits(grid.frame().pixels());
    ASSERT_EQ(regions.size(), count) << seed;
    for (const Rect& region : regions) {
      ASSERT_NEAR(table.cost_of(region), cover(region, map, visits), 0.01) << seed;
      ASSERT_EQ(region.x % 4 + region.y % 4, 0) << seed;
    }
    ASSERT_THAT(visits, testing::Each(1)) << seed;
  }
}

TEST(KdSplit, GivesAnyNumberOfWorkersEqualCosts) {
  const CostMap map = map_of({1280, 720}, [](Rect cell) { return 100 + cell.x + cell.y; });
  std::vector<int> visits(map.grid.frame().pixels());
  const double whole = cover(map.grid.frame(), map, visits);
  for (const int count : {2, 3, 7}) {
    for (const Rect& region : render::CostTable(map).split(count))
      EXPECT_NEAR(cover(region, map, visits) * count / whole, 1, 0.02);
  }
}

std::vector<float> noise_with_one_clue(const Grid& cells, const auto& density,
                                       KeyedRandom& random) {
  std::vector<float> features;
  for (int cell = 0; cell < cells.cells(); ++cell) {
    for (std::size_t index = 0; index < render::feature_count; ++index)
      features.push_back(
          static_cast<float>(index == 6 ? 1e7 * density(cells.rect_of(cell)) : random.unit()));
  }
  return features;
}

// As a film runs it without --model. The costly spot jumps in each frame, so only the features tell
// where it is.
TEST(Splitter, TheSelfTrainedForestBalancesWhatCoherenceCannot) {
  constexpr int workers = 8;
  const Grid tiles{640, 320};
  std::map<Split, double> imbalance;
  for (const Split split : {Split::coherence, Split::forest}) {
    render::Splitter splitter(split, tiles, workers, nullptr);
    render::OnlineTrainer trainer(100);
    forest::Forest forest;
    KeyedRandom random(1);
    for (int frame = 0; frame < 30; ++frame) {
      const auto density = [x = random.below(640), y = random.below(320)](Rect cell) {
        return 1e-7 * (1 + 30 * std::exp(-std::hypot(cell.x - x, cell.y - y) / 60));  // Seconds.
      };
      const std::vector<float> features = noise_with_one_clue(tiles.coarse(), density, random);
      if (const forest::Forest newer = trainer.take_forest(); newer.trees() > 0) forest = newer;
      const std::vector<float> forecast =
          forest.trees() > 0 ? forest.predict(features) : std::vector<float>{};
      const render::Plan plan =
          splitter.plan({.view_features = {.position = {static_cast<float>(frame), 0, 0}},
                         .features = features,
                         .forecast = forecast});
      const CostMap costs = map_of(tiles, density);
      std::vector<int> visits(tiles.frame().pixels());
      std::vector<double> loads;
      for (const auto& share : plan.shares) loads.push_back(cover(share.front(), costs, visits));
      if (frame >= 10) imbalance[split] += (std::ranges::max(loads) / mean_of(loads) - 1) / 20;
      splitter.learn(costs);
      trainer.learn(features, costs);
      trainer.grow();
    }
  }
  EXPECT_GT(imbalance[Split::coherence], 1);
  EXPECT_LT(imbalance[Split::forest], 0.25);
}

TEST(Splitter, ATinyRegionGrowsAgain) {
  const Grid grid{640, 160};
  for (const Split split : {Split::coherence, Split::forest}) {
    render::Splitter splitter(split, grid, 2, nullptr);
    const auto first_width_after = [&](const CostMap& costs) {
      for (int frame = 0; frame < 12; ++frame) {
        std::ignore = splitter.plan({{.heading = {1, 0, 0}}});
        splitter.learn(costs);
      }
      return splitter.plan({{.heading = {1, 0, 0}}}).shares[0][0].width;
    };
    EXPECT_LT(first_width_after(map_of(grid, [](Rect cell) { return cell.x < 64 ? 1000 : 1; })),
              80);
    EXPECT_NEAR(first_width_after(CostMap::by_area(grid)), 320, 8);
  }
}

TEST(Lens, FindsThePixelOfAPoint) {
  const render::Lens lens = render::lens_of({{1, 2, 3}, {1, 2, 0}, {0, 1, 0}, 90}, 200, 100);
  EXPECT_THAT(lens.place_of({2, 3, 1}),
              testing::Optional(testing::ElementsAre(testing::FloatNear(125, 0.01F),
                                                     testing::FloatNear(25, 0.01F))));
  EXPECT_EQ(lens.place_of({1, 2, 4}), std::nullopt);
}

TEST(Forest, LearnsAFunctionAndWhichFeatureMatters) {
  KeyedRandom random(1);
  forest::Examples examples{3};
  for (int row = 0; row < 2000; ++row) {
    for (int feature = 0; feature < 3; ++feature)
      examples.rows.push_back(static_cast<float>(random.unit()));
    examples.labels.push_back(examples.rows.back() > 0.5F ? 7 : 3);
  }
  const forest::Trained trained = forest::train(examples, {.trees = 10});
  EXPECT_THAT(trained.forest.predict(std::vector{0.9F, 0.2F, 0.1F, 0.1F, 0.7F, 0.8F}),
              testing::ElementsAre(testing::FloatNear(3, 0.5F), testing::FloatNear(7, 0.5F)));
  EXPECT_GT(trained.importances[2], 0.9);
}

// A tree of one leaf holds the mean of its draws, which differs from tree to tree by about
// 1 / sqrt(rows) only if the rows are drawn with replacement.
TEST(Forest, EachTreeSeesABootstrapSample) {
  forest::Examples examples{1, std::vector<float>(100)};
  for (int row = 0; row < 100; ++row) examples.labels.push_back(row % 2 == 0 ? -1 : 1);
  const forest::Forest forest = forest::train(examples, {.trees = 200, .depth = 1}).forest;
  double squares = 0;
  for (const float leaf : forest.leaves) squares += leaf * leaf;
  EXPECT_NEAR(std::sqrt(squares / static_cast<double>(forest.leaves.size())), 0.1, 0.02);
}

/// The tiles left of `edge_of(frame)` cost three times the others, and a feature says so.
template <class Edge>
render::Recording recording_of(int frames, Edge edge_of) {
  render::Recording recording{"test", {320, 64}};
  for (int frame = 0; frame < frames; ++frame) {
    const int edge = edge_of(frame);
    const auto place = scene::Vector32{1, 1, 1} * static_cast<float>(edge);
    const auto density = [&](Rect cell) { return cell.x < edge ? 3e-8 : 1e-8; };
    render::Recording::Entry entry{.view_features = {place, {1, 0, 0}, place, place},
                                   .seconds = map_of(recording.tiles, density).costs};
    for (int cell = 0; cell < recording.tiles.cells(); ++cell) {
      entry.features.resize(entry.features.size() + render::feature_count,
                            recording.tiles.rect_of(cell).x < edge ? 1 : 0);
    }
    recording.frames.push_back(entry);
  }
  return recording;
}

class Replays : public testing::Test {
 protected:
  [[nodiscard]] std::map<std::string, std::vector<double>> imbalances(const render::Recording& film,
                                                                      double latency = 0) const {
    std::map<std::string, std::vector<double>> by_method;
    for (const render::Replay& replay : render::Replayer(film, training.model, latency).replay(2))
      by_method[replay.method] = replay.imbalances;
    return by_method;
  }

  render::Recording recording =
      recording_of(40, [](int frame) { return frame % 2 == 0 ? 160 : 80; });
  render::TrainingResult training = render::train_model({&recording, 1}, {.trees = 4, .depth = 8});
};

// With the edge in the middle, halves cost 3 and 1, so the slower is 1.5 times the mean.
TEST_F(Replays, GiveTheImbalancesWorkedOutByHand) {
  auto found = imbalances(recording);
  EXPECT_NEAR(found["even"][0], 0.5, 1e-4);
  EXPECT_NEAR(found["coherence"][0], 0.5, 1e-4);
  for (const char* method : {"forest", "axis-forest", "interleave", "queue", "forest+steal"})
    EXPECT_LT(found[method][0], 0.04) << method;
  EXPECT_GT(imbalances(recording, 1e-3)["queue"][0], 10);
  EXPECT_EQ(training.held_out_frames, 8U);
  EXPECT_LT(training.errors.cell_cost, 0.01);
  EXPECT_NEAR(training.errors.cell_cost_if_even, 0.5, 1e-3);
}

TEST_F(Replays, KnowNothingOfAFrameButItsFeatures) {
  recording.frames[5].seconds =
      map_of(recording.tiles, [](Rect cell) { return cell.x < 16 ? 1 : 0; }).costs;
  auto found = imbalances(recording);
  for (const char* method : {"coherence", "forest", "axis-forest"})
    EXPECT_NEAR(found[method][5], 1, 1e-4) << method;
}

TEST_F(Replays, AModelWithOtherFeaturesOrWildTreesIsRefused) {
  const Scratch scratch;
  const std::string path = scratch.path("m");
  const auto read = [&] { return render::read_model(path); };
  render::write_model(path, training.model);
  EXPECT_EQ(read().costs.leaves, training.model.costs.leaves);

  write_sealed(path, render::model_format, {}, [&](std::streambuf& file) {
    write_stored(file, std::vector<std::string>{"colour"}, training.model.costs,
                 training.model.axes);
  });
  EXPECT_THAT(read, is_refused_with("other features"));
  write_sealed(path, render::model_format, {}, [](std::streambuf& file) { write_stored(file, 1); });
  EXPECT_THAT(read, is_refused_with("damaged"));
  training.model.costs.forks[1].feature = 99;
  render::write_model(path, training.model);
  EXPECT_THAT(read, is_refused_with("damaged"));
}

}  // namespace
}  // namespace tessarun::test

// One core's time for frames of the pillars, as ratios to the unlit frame. Cases take turns frame
// by frame, so that the machine's moods touch all alike.

#include <fmt/core.h>

#include "bench/contest.hpp"
#include "common/render/balance/splitter.hpp"
#include "common/render/balance/training.hpp"
#include "common/render/kernel.hpp"
#include "common/render/sequence/frame_sequence.hpp"

namespace {

using namespace tessarun;
using namespace tessarun::render;
using bench::seconds_for;

constexpr int frames = 120;
constexpr int frame_step = 5;
constexpr int rounds = 3;
constexpr Grid tiles{1280, 720};

struct Case {
  Case(const RenderScene& scene, std::string label, int lights, bool shadows, Isa isa)
      : name(std::move(label)),
        sequence(
            scene,
            {.path = "fly", .frames = frames, .lights = lights, .shadows = shadows, .seed = 5}),
        kernel({scene.geometry,
                sequence.shading(),
                {image::Format::png, tiles.width, tiles.height},
                isa},
               isa) {}

  [[nodiscard]] Kernel::Result run(Kernel::Task task) const {
    Kernel::Result result;
    kernel.advance(task, result, UINT64_MAX);
    return result;
  }

  Kernel::Result draw(int frame) {
    const View view = sequence.setup(frame).view;
    kernel.begin_round({view, view});
    Kernel::Result result;
    seconds += seconds_for([&] { result = run({.rects = {tiles.frame()}}); });
    return result;
  }

  std::string name;
  FrameSequence sequence;
  Kernel kernel;
  double seconds = 0;
  std::vector<double> rounds;
};

/// Probes, features, forecast, correction and a split for 16, with a forest of the default size.
void time_planning_and_encoding(Case& lit) {
  const Kernel::Task probe{.kind = Kernel::Task::Kind::probe, .end = tiles.coarse().cells()};
  Splitter splitter(Split::forest, tiles, 16, nullptr);
  forest::Examples examples{feature_count};
  double planning = 0;
  double encoding = 0;
  for (const bool is_training : {true, false}) {
    lit.seconds = planning = encoding = 0;
    for (int frame = 0; frame < frames; frame += is_training ? frame_step : 1) {
      const Kernel::Result drawn = lit.draw(frame);
      CostMap costs{tiles, std::vector<float>(tiles.cells())};
      for (const auto [tile, seconds] : drawn.times) costs.costs[tile] += seconds;
      const FrameSetup setup = lit.sequence.setup(frame);
      Kernel::CostProbe seen;
      planning += seconds_for([&] {
        seen = lit.run(probe).probes[0];
        std::ignore =
            splitter.plan({setup.view_features, setup.view.lens, seen.features, seen.forecast});
        splitter.learn(costs);
      });
      encoding += seconds_for([&] {
        std::ignore =
            lit.run({.kind = Kernel::Task::Kind::encode, .pixels = drawn.patches[0].srgb});
      });
      if (is_training) add_cell_examples(seen.features, costs, 0, 1, examples);
    }
    if (is_training) lit.kernel.begin_round({.new_forest = forest::train(examples, {}).forest});
  }
  fmt::print("planning takes {:.1f}% of drawing, and PNG encoding {:.0f}%\n",
             100 * planning / lit.seconds, 100 * encoding / lit.seconds);
}

}  // namespace

int main() try {
  fmt::print("Rendering, {}x{}\n", tiles.width, tiles.height);
  const RenderScene scene = render_scene_of(pillars());
  for (const Isa isa : supported_isas()) {
    std::array cases{Case(scene, "unlit", 0, false, isa),
                     Case(scene, "512 lights", 512, false, isa),
                     Case(scene, "1000 lights", 1000, false, isa),
                     Case(scene, "512 with shadows", 512, true, isa)};
    for (int round = 0; round < rounds; ++round) {
      for (int frame = round * frame_step; frame < frames; frame += rounds * frame_step) {
        for (Case& one : cases) one.draw(frame);
      }
      for (Case& one : cases) one.rounds.push_back(std::exchange(one.seconds, 0));
    }
    for (const Case& one : cases) {
      fmt::print("  {:<9} {:<17} {:6.1f} frames/s   {} x the unlit time\n", name_of(isa), one.name,
                 frames / (rounds * mean_of(one.rounds)) / frame_step,
                 bench::ratio_text(one.rounds, cases[0].rounds));
    }
    if (isa == supported_isas().back()) time_planning_and_encoding(cases[1]);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}

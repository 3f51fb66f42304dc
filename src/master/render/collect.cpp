#include <fmt/core.h>

#include "common/image/png.hpp"
#include "common/math/random.hpp"
#include "common/math/statistics.hpp"
#include "common/render/balance/features.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/farm/figures.hpp"
#include "master/render/commands.hpp"
#include "master/render/input.hpp"
#include "master/render/rounds.hpp"
#include "master/render/saved_film.hpp"
#include "master/resume/farm_round.hpp"

namespace tessarun::master {
namespace {

constexpr double largest_recording_bytes = 2e9;
constexpr int longest_picture_side = 1280;

Bytes small_png_of(const Picture& picture, const render::Grid& tiles) {
  const int step = render::parts_of(std::max(tiles.width, tiles.height), longest_picture_side);
  image::ColourImage small{render::parts_of(tiles.width, step),
                           render::parts_of(tiles.height, step)};
  for (int y = 0; y < tiles.height; y += step) {
    for (int x = 0; x < tiles.width; x += step) {
      std::copy_n(&picture.srgb[3 * (static_cast<std::size_t>(y) * tiles.width + x)], 3,
                  std::back_inserter(small.pixels));
    }
  }
  return image::encode_png(small);
}

/// So that a slow spell of the machine does not pass for a costly part of the picture.
render::Plan shuffled_rows(const render::Grid& tiles, KeyedRandom random) {
  render::Plan plan;
  for (render::Rect rest = tiles.frame(); rest.height > 0;) {
    plan.queue.push_back(rest.take_top(rest.y + render::tile_side));
  }
  shuffle(plan.queue, random);
  return plan;
}

std::vector<float> medians_of(const std::vector<render::CostMap>& renders) {
  std::vector<float> medians = renders.front().costs;
  std::vector<float> times(renders.size());
  for (std::size_t tile = 0; tile < medians.size(); ++tile) {
    for (std::size_t index = 0; index < renders.size(); ++index)
      times[index] = renders[index].costs[tile];
    std::ranges::sort(times);
    medians[tile] = times[(times.size() - 1) / 2];
  }
  return medians;
}

class CostCollector final : public ResumableDriver {
 public:
  Options declare() override {
    return input_.declare() +
           Options{required(sealed(
                       output_option("-o,--output", output_, "The cost recording", {".costs"}),
                       render::recording_format.magic)),
                   integer_option("--repeat,--repeats", repeats_, 1, 99,
                                  "Renders of each frame, whose median counts (default: 3)")};
  }

  [[nodiscard]] MasterRole master_role() const override { return input_.master_role(); }

  [[nodiscard]] bool repeats_its_result() const override { return false; }

  void prepare(const Job& job) override {
    input_.prepare(job, collection_checkpoint_format);
    const render::Grid tiles = input_.tiles();
    saved_ = {input_.sequence().frames(), {input_.title(), tiles}};
    const double bytes =
        4.0 * saved_.frames *
        static_cast<double>(tiles.cells() + render::feature_count * tiles.coarse().cells());
    if (bytes > largest_recording_bytes) {
      throw InputError(
          fmt::format("the recording would take {}B, over the limit of 2 GB; give fewer --frames",
                      with_si_prefix(bytes)));
    }
    Unsealed* const saved = open_checkpoint(
        job,
        {.format = collection_checkpoint_format,
         .identity = [&] { return input_.identity().add("--repeats", repeats_); },
         .released_inputs = [&] { return input_.released_inputs() + stored_bytes(repeats_); }});
    if (saved != nullptr) saved_.read(*saved);
  }

  Outcome run(const Job& job) override {
    const std::vector<render::Recording::Entry>& frames = saved_.recording.frames;
    const std::size_t frames_before = frames.size();

    RenderFarm farm(job.context,
                    input_.problem(image::Format::none, isa_for_rays(job, std::nullopt)),
                    {.schedule = Schedule::on_demand}, [this] { input_.sequence().prepare(); });
    const auto progress = [&]() -> Progress::Reading {
      const auto done = static_cast<double>(frames.size());
      return {.unit = "frames",
              .done = done,
              .remaining = saved_.frames - done,
              .note = fmt::format("at frame {}", frames.size())};
    };
    Outcome outcome =
        run_rounds(job, {.is_finished = [&] { return std::ssize(frames) >= saved_.frames; },
                         .take_round = [&](RoundLoop& loop) { return record_frame(farm, loop); },
                         .write = [&](std::streambuf& file) { saved_.write(file); },
                         .progress = progress});

    outcome.result = {{"frames", frames.size()}, {"tiles", input_.tiles().cells()}};
    outcome.work = {
        {"pixels", (frames.size() - frames_before) * repeats_ * input_.tiles().frame().pixels()}};
    outcome.summary = {
        {"frames", fmt::format("{}, each drawn {}", frames.size(), counted(repeats_, "time"))}};
    if (outcome.ending == Ending::complete) {
      if (!probe_seconds_.empty())
        saved_.recording.probe_seconds = quantile_of(probe_seconds_, 0.5);
      outcome.write_output("costs", output_,
                           [&] { render::write_recording(output_, saved_.recording); });
    }
    add_farm_figures(outcome, farm.stats(), job.context.crew);
    return outcome;
  }

 private:
  /// Each render is a whole pass, so that no tile finds its own data still in the cache.
  Ending record_frame(RenderFarm& farm, RoundLoop& loop) {
    render::Recording& recording = saved_.recording;
    const render::Grid tiles = recording.tiles;
    const auto frame = static_cast<int>(recording.frames.size());
    const render::FrameSetup setup = input_.sequence().setup(frame);

    render::Recording::Entry entry{setup.view_features, setup.view.lens};
    std::vector<render::CostMap> renders;
    for (int repeat = 0; repeat < repeats_; ++repeat) {
      RoundTasks tasks;
      tasks.add_drawing(shuffled_rows(tiles, KeyedRandom(frame * repeats_ + repeat)));
      if (repeat == 0) add_probes(tiles.coarse(), tasks.adder());
      FarmRound<render::Kernel> work;
      work.tasks = std::move(tasks.tasks);
      const Ending ending = work.run(
          farm, loop, {}, render::Kernel::Round{.drawn = setup.view, .probed = setup.view});
      if (ending != Ending::complete) return ending;
      render::Kernel::Result& done = work.result;
      renders.push_back(tile_seconds_of(tiles, done));
      if (repeat > 0) continue;
      render::Kernel::CostProbe probe = probe_of(done);
      entry.features = std::move(probe.features);
      probe_seconds_.push_back(probe.seconds);
      if (frame != saved_.frames / 2) continue;
      Picture picture;
      picture.paste(tiles, done);
      recording.picture = small_png_of(picture, tiles);
      recording.picture_frame = frame;
    }
    entry.seconds = medians_of(renders);
    recording.frames.push_back(std::move(entry));
    return Ending::complete;
  }

  RenderInput input_;
  std::filesystem::path output_;
  int repeats_ = 3;

  SavedCollection saved_;
  std::vector<double> probe_seconds_;  ///< Of this run's frames.
};

}  // namespace

std::unique_ptr<Driver> make_cost_collector() { return std::make_unique<CostCollector>(); }

}  // namespace tessarun::master

#include <fmt/core.h>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/farm/figures.hpp"
#include "master/launch/checks.hpp"
#include "master/render/commands.hpp"
#include "master/render/frame_loop.hpp"

namespace tessarun::master {
namespace {

using render::Split;

class Renderer final : public ResumableDriver {
 public:
  Options declare() override {
    std::vector<std::pair<std::string, std::optional<Split>>> splits;
    splits.reserve(render::split_names.size());
    for (const char* name : render::split_names)
      splits.emplace_back(name, static_cast<Split>(splits.size()));
    Option output = or_words(folder_option("-o,--output", output_,
                                           "A folder of frames, a .png or .exr still, a .gif, a "
                                           ".y4m, or - for y4m on standard output"),
                             {"-"});
    output.value_name = "DIR|FILE|-";
    return input_.declare() +
           Options{
               output,
               choice_option("--format", frame_format_,
                             {{"png", image::Format::png}, {"exr", image::Format::exr}},
                             "Of the frames in a folder (default: png)"),
               tuning(integer_option("--frames-in-flight", balancing_.frames_in_flight, 1,
                                     render::most_frames,
                                     "The most that are drawn at once (default: chosen; 1 with "
                                     "--split, --no-steal or --frame-log)")),
               tuning(choice_option("--split", split_, splits,
                                    "How the screen is shared out (default: forest)")),
               tuning(input_option("--model", model_file_,
                                   "From `render train` (default: the forest trains itself)")),
               tuning(switch_option("--steal", steals_, true,
                                    "Idle workers take from busy ones (default: with the forest)")),
               tuning(switch_option("--no-steal", steals_, false, "Leave the split as planned")),
               output_option("--frame-log", log_file_,
                             "Each frame's regions and their times, as CSV", {".csv"})};
  }

  [[nodiscard]] MasterRole master_role() const override {
    return input_.master_role(frames_in_flight() == 1 ? MasterRole::hurried
                                                      : MasterRole::scheduler);
  }

  [[nodiscard]] bool can_resume() const override { return !FrameWriter::is_stream(output_); }

  void prepare(const Job& job) override {
    const image::Format format = FrameWriter::claim(job.outputs, output_, frame_format_);
    if (!can_resume() && job.settings.contains("checkpoint"))
      throw InputError(output_,
                       "a stream cannot be resumed; name a file, or leave out --checkpoint");
    if (output_ == "-" && job.options.json)
      throw InputError("-o - and --json both want standard output; leave one out");
    if (output_ == "-") require_binary_standard_output();
    balancing_.split = split_.value_or(Split::forest);
    balancing_.steals = steals_.value_or(balancing_.split == Split::forest);
    balancing_.is_default = !split_ && !steals_ && model_file_.empty();
    balancing_.frames_in_flight = frames_in_flight();
    if (!log_file_.empty() && frames_in_flight() > 1)
      throw InputError(
          "--frame-log lists the regions of split frames, so it needs --frames-in-flight 1");
    if (!model_file_.empty() &&
        (balancing_.split == Split::forest || balancing_.split == Split::axis_forest)) {
      balancing_.model = render::read_model(model_file_);
    } else if (balancing_.split == Split::axis_forest) {
      throw InputError(
          "--split axis-forest needs --model FILE, from `render collect` and `render train` on "
          "this path");
    }
    balancing_.keeps_log = !log_file_.empty();
    if (FrameWriter::is_still(output_)) input_.default_to_one_frame();
    input_.prepare(job, film_checkpoint_format);
    if (format == image::Format::gif &&
        input_.spec(format).frames_per_second > image::fastest_gif_rate) {
      job.log.warn("a GIF plays at most 50 frames a second, so this one will be slow");
    }

    constexpr std::array format_names{"none", "png", "exr", "gif", "y4m"};
    Unsealed* const saved = open_checkpoint(
        job, {.format = film_checkpoint_format,
              .identity =
                  [&] {
                    return input_.identity()
                        .add("the output's format", format_names.at(static_cast<int>(format)))
                        .add("--frame-log", log_file_.empty() ? "not given" : "given");
                  },
              .released_inputs = [&] { return input_.released_inputs() + stored_bytes(format); }});
    FilmState& state = start_.state;
    state.frames = input_.sequence().frames();
    if (saved != nullptr) start_.read(*saved);
    state.ray_isa =
        isa_for_rays(job, saved != nullptr ? std::optional(state.ray_isa) : std::nullopt);
    warn_of_other_cpu_makers(job, std::exchange(state.cpu_makers, cpu_makers(job.machines)));
    writer_.emplace(job, output_, input_.spec(format), state.frames, owner(), state.written);
  }

  Outcome run(const Job& job) override {
    FrameLoop loop(job, input_, balancing_, *writer_, std::move(start_), owner().is_resumed);
    Outcome outcome = run_rounds(job, loop.resumable());
    outcome.took_standard_output = output_ == "-";
    if (outcome.failures.empty()) outcome.try_to_write([&] { writer_->settle(); });

    report(job, loop, outcome);
    if (outcome.ending == Ending::complete)
      outcome.write_output("output", output_, [&] {
        writer_->settle();
        writer_->finish();
      });
    outcome.write_output("frame log", log_file_, [&] {
      write_file(log_file_, std::string(FrameTimes::log_heading) + loop.state().frame_log);
    });
    add_farm_figures(outcome, loop.stats(), job.context.crew);
    return outcome;
  }

 private:
  /// Whoever names a split, or asks for its log, means to see it at work.
  [[nodiscard]] int frames_in_flight() const {
    const bool studies_split = split_ || steals_ || !log_file_.empty();
    return balancing_.frames_in_flight == 0 && studies_split ? 1 : balancing_.frames_in_flight;
  }

  void report(const Job& job, const FrameLoop& loop, Outcome& outcome) const {
    const FilmState& state = loop.state();
    const render::Grid tiles = input_.tiles();
    const int frames = std::min(state.round, state.frames);
    const std::string checksum = fmt::format("{:016x}", state.checksum);
    const double rate = static_cast<double>(loop.pixels()) /
                        static_cast<double>(tiles.frame().pixels()) /
                        std::max(job.compute_seconds(), 1e-9);
    outcome.result = {{"frames", frames},
                      {"width", tiles.width},
                      {"height", tiles.height},
                      {"checksum", checksum}};
    outcome.work = {{"pixels", loop.pixels()},
                    {"frames_per_second", rate},
                    {"white", input_.sequence().white()}};
    outcome.summary = {{"frames", fmt::format("{}{}, at {}x{} and {:.{}f} a second", frames,
                                              stopped_early(outcome.ending) ? " so far" : "",
                                              tiles.width, tiles.height, rate, rate < 10 ? 2 : 1)},
                       {"checksum", checksum}};
    loop.times().report(outcome);
  }

  RenderInput input_;
  std::filesystem::path output_;
  std::optional<image::Format> frame_format_;
  std::filesystem::path model_file_;
  std::filesystem::path log_file_;
  std::optional<Split> split_;
  std::optional<bool> steals_;
  Balancing balancing_;

  std::optional<FrameWriter> writer_;
  SavedFilm start_;
};

}  // namespace

std::unique_ptr<Driver> make_renderer() { return std::make_unique<Renderer>(); }

}  // namespace tessarun::master

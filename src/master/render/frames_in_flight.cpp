#include "master/render/frames_in_flight.hpp"

#include "common/io/files.hpp"
#include "master/resume/farm_round.hpp"

namespace tessarun::master {
namespace {

// One in hand, one in reserve, and room to pass a slow frame.
constexpr int frames_for_each_worker = 4;
// A kill loses the frames in flight. Slow ones also leave rank 0 ample time to put them together.
constexpr double longest_whole_frame_seconds = 10;
// Up to this many, rank 0 writes for them in the background, which spares them the wait for the
// disk.
constexpr int most_workers_to_write_for = 12;

int window_for(const Job& job, const image::OutputSpec& spec, int most) {
  const double frame_bytes = static_cast<double>(spec.pixel_bytes()) * spec.width * spec.height;
  const double frames_that_fit =
      static_cast<double>(memory_per_rank(job.machines)) / 4 / frame_bytes;
  const int wanted = most > 0 ? most : frames_for_each_worker * job.context.crew.workers();
  // Only a stream makes rank 0 hold all of them.
  const bool is_stream = spec.format == image::Format::gif || spec.format == image::Format::y4m;
  return static_cast<int>(
      std::min<double>(wanted, frames_that_fit * (is_stream ? 1 : job.context.world.size())));
}

}  // namespace

FramesInFlight::FramesInFlight(const Job& job, const render::FrameSequence& sequence,
                               FrameWriter& writer, int most)
    : job_(job),
      sequence_(sequence),
      writer_(writer),
      window_(window_for(job, writer.spec(), most)) {}

// A split frame costs some imbalance, and rank 0's time for its pixels and its messages. Whole
// frames leave each worker idle for half a frame at the end. The constants are of the simulated
// cluster.
bool FramesInFlight::pay_off(int first) const {
  const int frames = sequence_.frames() - first;
  if (window_ <= 1 || frames <= 1) return false;
  const double seconds_each = sequence_.estimate_seconds(first, job_.context.isa);
  if (seconds_each > longest_whole_frame_seconds) return false;
  const int workers = job_.context.crew.workers();
  const int lanes = std::min(workers, window_);
  const double pixels = 1.0 * writer_.spec().width * writer_.spec().height;
  const double split = frames * (1.08 * seconds_each / workers + 1.5e-9 * pixels + 20e-6 * workers);
  return seconds_each * std::max(1.0, (frames + (lanes - 1) / 2.0) / lanes) < split;
}

Ending FramesInFlight::run(RenderFarm& farm, RoundLoop& loop, int first,
                           const std::function<void(std::uint64_t)>& take) {
  using Kernel = render::Kernel;
  const farm::WorkerMap& workers = job_.context.crew;
  std::optional<OutputFile> probe;
  if (const std::filesystem::path file = writer_.file_of(first);
      !file.empty() && (workers.workers_on(0) == 0 ||
                        workers.workers() - workers.workers_on(0) > most_workers_to_write_for))
    probe.emplace(file);

  int begun = first;
  int taken = first;
  farm::Keyed<render::FinishedFrame, int> waiting;
  std::exception_ptr failure;
  const auto next_task = [&]() -> std::optional<Kernel::Task> {
    if (failure || begun == sequence_.frames() || begun - taken == window_) return std::nullopt;
    const int frame = begun++;
    return {{.kind = Kernel::Task::Kind::whole,
             .first = frame,
             .view = sequence_.setup(frame).view,
             .file = writer_.file_of(frame)}};
  };
  const auto on_arrival = [&](Kernel::Result& part) {
    farm::join(waiting, std::exchange(part.frames, {}));
    try {
      while (!failure && waiting.contains(taken)) {
        render::FinishedFrame frame = std::move(waiting.extract(taken++).mapped());
        const std::uint64_t hash = frame.pixel_hash;
        writer_.add(std::move(frame));
        take(hash);
      }
    } catch (const WriteError&) {
      failure = std::current_exception();  // The round must end in good order first.
    }
  };
  const Ending ending = FarmRound<Kernel>().run(
      farm, loop,
      {.watch = [&](const RenderFarm::Snapshot& /*now*/) { return !failure; },
       .next_task = next_task,
       .policy = Policy{.tasks_in_flight = 2},
       .on_arrival = on_arrival},
      Kernel::Round{.probe_file = probe ? probe->draft() : ""});
  if (failure) std::rethrow_exception(failure);
  return taken == sequence_.frames() ? Ending::complete : ending;
}

}  // namespace tessarun::master

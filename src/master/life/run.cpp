#include <fmt/core.h>

#include <utility>

#include "common/text/errors.hpp"
#include "master/life/commands.hpp"
#include "master/life/report.hpp"
#include "master/life/saved_run.hpp"
#include "master/resume/resumable.hpp"
#include "worker/life/inspection.hpp"

namespace tessarun::master {
namespace {

using Pause = worker::Engine::Pause;

class LifeRunner final : public ResumableDriver {
 public:
  Options declare() override {
    return start_.declare() +
           Options{integer_option("--generations", steps_, 0, life::last_generation,
                                  "Steps to run (default: 100)"),
                   output_option("-o,--output", output_file_,
                                 "Write the last generation as RLE, or as a macrocell file for .mc",
                                 {".rle", ".mc"})} +
           recorder_.declare();
  }

  [[nodiscard]] MasterRole master_role() const override { return MasterRole::peer; }

  void prepare(const Job& job) override {
    start_.prepare(job);
    if (start_.generation() + steps_ > life::last_generation) {
      throw InputError(
          fmt::format("--generations {} would pass generation 10^18, the last", steps_));
    }
    recorder_.prepare(job.outputs, start_.setup().grid, start_.generation(), steps_);
    const auto identity = [&] {
      Identity fields = start_.identity();
      recorder_.add_to(fields.add("--generations", steps_));
      return fields;
    };
    const auto released_inputs = [&] {
      return fmt::format("{} {} {}", steps_, recorder_.released_inputs(), start_.released_inputs());
    };
    const auto crc_of = [&](const std::filesystem::path& path, std::uint64_t bytes) {
      const worker::SharedFile file(job.context.world, path);
      const std::optional<Crc> crc = file.is_shared() ? file.crc_of_first(bytes) : std::nullopt;
      return crc ? *crc : Crc::of_file(path, 0, bytes);
    };
    saved_ = open_checkpoint(job, {.format = life_checkpoint_format,
                                   .identity = identity,
                                   .released_inputs = released_inputs,
                                   .crc_of = crc_of});
    is_saved_shared_ =
        saved_ != nullptr && worker::SharedFile(job.context.world, saved_->path).is_shared();
    if (saved_ != nullptr) head_ = load_run_head(*saved_, recorder_.history());
    done_ = head_.steps_done;
    plan_ = saved_ != nullptr
                ? start_.plan_for({head_.engine, head_.live, start_.generation() + done_},
                                  head_.patches)
                : start_.plan();
    recorder_.open_snapshots(job, owner(), done_);
  }

  Outcome run(const Job& job) override {
    LifeBoard board(job.context, start_.setup(), plan_);
    {
      const mpi::Phase phase = job.phase("distribute");
      saved_ != nullptr ? load_run_cells(*saved_, std::exchange(head_, {}), is_saved_shared_, board)
                        : start_.fill(board);
    }
    if (saved_ == nullptr) recorder_.record(job, board, 0);
    bool has_told = false;
    const auto tell_of_hash = [&] {
      if (board.is_hashed() && start_.setup().ranks > 1 && !std::exchange(has_told, true))
        job.log.info(
            "HashLife runs on the threads of rank 0; while it does, the other ranks sleep");
    };
    tell_of_hash();
    std::optional<LifePilot::Brief> brief = start_.brief(start_.generation() + steps_);
    if (brief) brief->on_change = tell_of_hash;
    LifeCourse course(board, brief);
    const auto write = [&](SealingBuffer& file) {
      save_run(file,
               {.steps_done = done_, .steps_wanted = steps_, .description = start_.description()},
               recorder_.history(), board);
    };
    const auto progress = [&]() -> Progress::Reading {
      const std::uint64_t done = done_ + under_way_;
      return {.unit = "generations",
              .done = static_cast<double>(done),
              .remaining = static_cast<double>(steps_ - done),
              .note = fmt::format("at generation {}", start_.generation() + done)};
    };
    Outcome outcome = run_rounds(
        job, {.is_finished = [&] { return done_ == steps_; },
              .take_round = [&](RoundLoop& loop) { return advance(job, board, course, loop); },
              .write = write,
              .progress = progress});
    const life::CellSummary cells = report_life(job, start_, board, course, outcome);
    if (outcome.ending == Ending::complete) {
      const bool is_macrocell = extension_of(output_file_) == ".mc";
      if (!is_macrocell)
        outcome.write_output("output", output_file_, [&] { board.write_rle(output_file_, cells); });
      recorder_.write_files(board, cells.live, outcome);
      if (is_macrocell)
        outcome.write_output("output", output_file_, [&] { board.write_macrocell(output_file_); });
    }
    return outcome;
  }

 private:
  /// As far as the next thing to record, or the next save.
  Ending advance(const Job& job, LifeBoard& board, LifeCourse& course, RoundLoop& loop) {
    const auto [steps, pause] =
        course.advance(recorder_.next_goal(done_), [&](std::uint64_t so_far) {
          under_way_ = so_far;
          return !loop.wants_pause();
        });
    under_way_ = 0;
    done_ += steps;
    if (!board.is_hashed() && (pause != Pause::none || done_ == steps_))
      std::ignore = board.figures();  // Other ranks may be some blocks behind.
    if (steps > 0) recorder_.record(job, board, done_, course.populations());
    if (done_ == steps_) return Ending::complete;
    if (pause == Pause::memory_limit) return Ending::memory_limit;
    return pause == Pause::signal ? Ending::signal : Ending::complete;
  }

  LifeStart start_;
  LifeRecorder recorder_;
  std::uint64_t steps_ = 100;
  std::filesystem::path output_file_;

  Unsealed* saved_ = nullptr;
  bool is_saved_shared_ = false;
  SavedRunHead head_;
  worker::EnginePlan plan_;
  std::uint64_t done_ = 0;
  std::uint64_t under_way_ = 0;  ///< Steps of the round in hand.
};

}  // namespace

std::unique_ptr<Driver> make_life_runner() { return std::make_unique<LifeRunner>(); }

}  // namespace tessarun::master

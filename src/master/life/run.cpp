#include <fmt/core.h>

#include "common/life/files/rle_writer.hpp"
#include "common/text/errors.hpp"
#include "master/life/commands.hpp"
#include "master/life/report.hpp"
#include "master/life/saved_run.hpp"
#include "master/report/progress.hpp"
#include "master/resume/checkpoint.hpp"

namespace tessarun::master {
namespace {

using Pause = worker::Shard::Pause;

class LifeRunner final : public Driver {
 public:
  Options declare() override {
    return start_.declare() +
           Options{integer_option("--generations", steps_, 0, life::last_generation,
                                  "Steps to run (default: 100)"),
                   output_option("-o,--output", output_file_, "Write the last generation as RLE",
                                 {".rle"})} +
           recorder_.declare();
  }

  [[nodiscard]] MasterRole master_role() const override { return MasterRole::peer; }

  void prepare(const Job& job) override {
    start_.prepare(job);
    if (start_.generation() + steps_ > life::last_generation) {
      throw InputError(
          fmt::format("--generations {} would pass generation 10^18, the last", steps_));
    }
    if (!output_file_.empty() && start_.setup().rule.fills_void()) job.log.warn(golly_b0_warning);
    recorder_.prepare(start_.setup().grid, start_.generation(), steps_);
    checkpoint_.emplace(job, life_checkpoint_format,
                        fmt::format("{} {} {}", steps_, recorder_.identity(), start_.identity()));
    saved_ = checkpoint_->load("cells, rule, board, --generations, animation and population table");
    head_ = saved_ ? load_run_head(*saved_, recorder_.history()) : SavedRunHead{0, start_.live()};
    start_.require_memory(head_.live);
    if (saved_) {
      job.log.info(fmt::format("resuming from {}, at generation {}",
                               job.options.checkpoint.string(),
                               start_.generation() + head_.steps_done));
    } else if (recorder_.has_old_snapshots()) {
      job.log.warn(
          "the folder of --snapshots holds another run's pictures, which may stay among these");
    }
  }

  Outcome run(const Job& job) override {
    Outcome outcome;
    outcome.resumed = saved_.has_value();
    LifeBoard board(job.context, start_.setup(), head_.live);
    if (saved_) {
      load_run_cells(saved_->payload, board);
    } else {
      start_.fill(board);
      recorder_.record(board, 0);
    }
    saved_.reset();
    done_ = head_.steps_done;

    const WritePayload save = [&](std::streambuf& file) {
      save_run(file, {done_, {}, steps_, start_.description()}, recorder_.history(), board);
    };
    const double start_time = job.now();
    outcome.ending = evolve(job, board, save);
    static_cast<void>(board.figures());  // Other ranks may be some blocks behind.
    outcome.compute_seconds = job.now() - start_time - saving_seconds_;
    outcome.try_to_write([&] { checkpoint_->save(save); });

    const life::Box live = report_life(start_, done_, board, outcome).live;
    if (outcome.ending == Ending::complete) {
      outcome.write_output("output", output_file_, [&] { write_rle(board, live); });
      recorder_.write_files(board, live, outcome);
    }
    return outcome;
  }

 private:
  Ending evolve(const Job& job, LifeBoard& board, const WritePayload& save) {
    const double deadline = job.deadline(job.now());
    Progress progress(job, "generations", static_cast<double>(done_));
    const auto watch = [&](std::uint64_t more) {
      if (progress.is_due()) {
        progress.show(static_cast<double>(done_ + more), static_cast<double>(steps_ - done_ - more),
                      fmt::format("at generation {}", start_.generation() + done_ + more));
      }
      return job.now() < deadline && !checkpoint_->is_due();
    };
    while (done_ < steps_) {
      const auto [steps, pause] = board.advance(recorder_.next_stop(done_) - done_, watch);
      done_ += steps;
      if (steps > 0) recorder_.record(board, done_);
      if (done_ == steps_) break;
      if (pause == Pause::memory_limit) return Ending::memory_limit;
      if (pause == Pause::signal) return Ending::signal;
      const double now = job.now();
      if (now >= deadline) return Ending::time_limit;
      checkpoint_->save_if_due(save);
      saving_seconds_ += job.now() - now;
    }
    return Ending::complete;
  }

  void write_rle(LifeBoard& board, const life::Box& live) const {
    life::RleWriter writer(output_file_, start_.setup().rule, start_.setup().grid, live,
                           start_.generation() + done_);
    board.stream(live, [&writer](const Bytes& batch) {
      for (const life::RowPiece& piece : life::pieces_of(batch)) writer.add(piece);
    });
    writer.commit();
  }

  LifeStart start_;
  LifeRecorder recorder_;
  std::uint64_t steps_ = 100;
  std::filesystem::path output_file_;

  std::optional<Checkpoint> checkpoint_;
  std::optional<Unsealed> saved_;
  SavedRunHead head_;
  std::uint64_t done_ = 0;
  double saving_seconds_ = 0;
};

}  // namespace

std::unique_ptr<Driver> make_life_runner() { return std::make_unique<LifeRunner>(); }

}  // namespace tessarun::master

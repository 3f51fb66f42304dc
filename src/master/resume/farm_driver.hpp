#pragma once

#include "master/farm/figures.hpp"
#include "master/resume/farm_round.hpp"

namespace tessarun::master {

inline constexpr SealedFormat farm_checkpoint_format{
    .magic = "TESSFARM", .noun = "farm checkpoint", .version = 1, .last_without_fields = 0};

/// The command, the seed, and each of the command's own options that was given, but for outputs
/// and those marked as tuning(). Input files count by their content.
[[nodiscard]] Identity identity_from_options(const Job& job);

/// All of a driver for a kernel of one round, but for its input and its report. It resumes.
template <farm::Kernel K>
class FarmDriver : public ResumableDriver {
 public:
  struct Start {
    typename K::Problem problem{};
    std::vector<typename K::Task> tasks;
  };

  void prepare(const Job& job) final {
    auto [problem, tasks] = start(job);
    problem_ = std::move(problem);
    round_.tasks = std::move(tasks);
    Unsealed* const saved = open_checkpoint(
        job,
        {.format = farm_checkpoint_format, .identity = [&] { return identity_from_options(job); }});
    try {
      if (saved != nullptr) read_archive(saved->payload, round_.result, round_.tasks);
    } catch (const std::exception&) {
      saved->refuse_as_damaged("it is not of this program's tasks");
    }
  }

  Outcome run(const Job& job) final {
    Farm<K> farm(job.context, problem_);
    Outcome outcome =
        run_rounds(job, {.is_finished = [&] { return round_.tasks.empty(); },
                         .take_round = [&](RoundLoop& loop) { return round_.run(farm, loop); },
                         .write =
                             [&](std::streambuf& file) {
                               write_archive(file, round_.found(), round_.remaining());
                             }});
    report(round_.result, outcome);
    add_farm_figures(outcome, farm.stats(), job.context.crew);
    return outcome;
  }

 private:
  /// Reads and checks the input, and may throw InputError.
  [[nodiscard]] virtual Start start(const Job& job) = 0;

  /// Fills in the result and the summary. Outputs are for an outcome whose ending is complete.
  virtual void report(const typename K::Result& result, Outcome& outcome) = 0;

  typename K::Problem problem_{};
  FarmRound<K> round_;
};

}  // namespace tessarun::master

#include <fmt/core.h>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/farm/figures.hpp"
#include "master/life/census/report.hpp"
#include "master/life/census/saved_census.hpp"
#include "master/life/commands.hpp"
#include "master/resume/farm_round.hpp"

namespace tessarun::master {
namespace {

using SoupKernel = life::census::Kernel;

std::uint64_t soups_in(const SoupKernel::Result& tallies) {
  std::uint64_t soups = 0;
  for (const life::census::Tally& tally : tallies) soups += tally.soups;
  return soups;
}

std::uint64_t soups_in(const std::vector<SoupKernel::Task>& tasks) {
  std::uint64_t soups = 0;
  for (const SoupKernel::Task& task : tasks) soups += task.soups();
  return soups;
}

class CensusTaker final : public ResumableDriver {
 public:
  Options declare() override {
    const auto output = [](std::filesystem::path& path) {
      return output_option(
          "-o,--output", path,
          "The objects as .csv, a page as .html, or the --soup as .rle; may be repeated",
          {".csv", ".html", ".rle"});
    };
    return plan_.declare() +
           Options{
               files_option(outputs_, output),
               output_option("--ensembles-csv", ensembles_csv_,
                             "The lifespan and final density of each rule and density", {".csv"}),
               output_option("--density-csv", density_csv_,
                             "The mean density of bounded boards, by generation", {".csv"})};
  }

  void prepare(const Job& job) override {
    plan_.prepare(job);
    const auto& ensembles = plan_.ensembles();
    const auto is_bounded = [](const auto& ensemble) { return !ensemble.grid.can_grow(); };
    if (!density_csv_.empty() && std::ranges::none_of(ensembles, is_bounded))
      throw InputError("--density-csv needs a bounded board, such as --boundary torus");
    for (const std::filesystem::path& path : outputs_) {
      if (extension_of(path) == ".rle" &&
          (plan_.soups() > 1 || ensembles.size() > 1 || plan_.has_file()))
        throw InputError(path,
                         "an RLE file holds one soup; give --soup N, and one rule and density");
    }
    Unsealed* const saved = open_checkpoint(
        job, {.format = census_checkpoint_format, .identity = [&] { return plan_.identity(); }});
    if (saved != nullptr) read_stored(*saved, round_.result, round_.tasks);
    const auto is_sound = [&](const SoupKernel::Task& task) {
      return task.ensemble < ensembles.size() && task.next <= task.end;
    };
    if (saved != nullptr &&
        (round_.result.size() != ensembles.size() || !std::ranges::all_of(round_.tasks, is_sound)))
      saved->refuse_as_damaged();
    round_.result.resize(ensembles.size());
    add_tasks(job);
    if (saved == nullptr) plan_.check_for_explosions(job);
  }

  Outcome run(const Job& job) override {
    Farm<SoupKernel> farm(job.context, plan_.ensembles());
    const std::uint64_t before = soups_in(round_.result);
    const auto progress = [&]() -> Progress::Reading {
      std::size_t kinds = 0;
      for (const auto& tally : round_.found()) kinds += tally.objects.size();
      return {"soups", static_cast<double>(soups_in(round_.found())), round_.remaining_weight(),
              counted(kinds, "kind") + " of object"};
    };
    Outcome outcome = run_rounds(
        job,
        {.is_finished = [&] { return round_.tasks.empty(); },
         .take_round = [&](RoundLoop& loop) { return round_.run(farm, loop); },
         .write =
             [&](std::streambuf& file) { write_stored(file, round_.found(), round_.remaining()); },
         .progress = progress});
    const CensusReport report{plan_, round_.result};
    report.add_to(outcome);
    const std::uint64_t soups = soups_in(round_.result) - before;
    outcome.work.emplace_back("soups", soups);
    if (soups > 1)
      outcome.summary.emplace_back(
          "rate",
          with_si_prefix(static_cast<double>(soups) / job.compute_seconds()) + " soups a second");
    add_farm_figures(outcome, farm.stats(), job.context.crew);
    if (outcome.ending == Ending::complete) write(report, outcome);
    return outcome;
  }

 private:
  /// For the soups that no earlier run has planned.
  void add_tasks(const Job& job) {
    const std::size_t ensembles = plan_.ensembles().size();
    const std::uint64_t planned = (soups_in(round_.result) + soups_in(round_.tasks)) / ensembles;
    if (planned > plan_.soups()) {
      throw InputError(
          job.options.checkpoint,
          fmt::format("this census has {} soups, and --soups can only be raised", planned));
    }
    const life::Range soups =
        life::Range{static_cast<life::Coord>(planned), static_cast<life::Coord>(plan_.soups())}
            .shifted(static_cast<life::Coord>(plan_.first_soup()));
    const life::Coord parts = std::min(
        soups.size(), life::divide_up(job.context.crew.workers(), std::ssize(plan_.ensembles())));
    for (std::uint32_t ensemble = 0; ensemble < ensembles; ++ensemble) {
      for (life::Coord index = 0; index < parts; ++index) {
        const auto [next, end] = soups.part(index, parts);
        round_.tasks.push_back(
            {ensemble, static_cast<std::uint64_t>(next), static_cast<std::uint64_t>(end)});
      }
    }
  }

  void write(const CensusReport& report, Outcome& outcome) const {
    for (const std::filesystem::path& path : outputs_) {
      const std::string extension = extension_of(path);
      outcome.write_output("output", path, [&] {
        if (extension == ".html") return report.write_page(path);
        write_file(path, extension == ".rle" ? report.soup_rle() : report.objects_csv());
      });
    }
    outcome.write_output("ensembles", ensembles_csv_,
                         [&] { write_file(ensembles_csv_, report.ensembles_csv()); });
    outcome.write_output("densities", density_csv_,
                         [&] { write_file(density_csv_, report.density_csv()); });
  }

  CensusPlan plan_;
  std::vector<std::filesystem::path> outputs_;
  std::filesystem::path ensembles_csv_;
  std::filesystem::path density_csv_;
  FarmRound<SoupKernel> round_;
};

}  // namespace

std::optional<double> describe_census(Unsealed& file, Outcome& outcome) {
  SoupKernel::Result tallies;
  std::vector<SoupKernel::Task> tasks;
  read_stored(file, tallies, tasks);
  const std::uint64_t done = soups_in(tallies);
  const std::uint64_t all = done + soups_in(tasks);
  outcome.result.insert(outcome.result.end(), {{"soups_done", done}, {"soups", all}});
  outcome.summary.emplace_back("soups", fmt::format("{} of {}", done, all));
  return static_cast<double>(done) / std::max(1.0, static_cast<double>(all));
}

std::unique_ptr<Driver> make_census_taker() { return std::make_unique<CensusTaker>(); }

}  // namespace tessarun::master

#include "master/report/run_record.hpp"

#include <fmt/core.h>

#include "common/text/text.hpp"
#include "master/app/stop_reason.hpp"
#include "master/app/version.hpp"

namespace tessarun::master {
namespace {

constexpr int schema = 1;

/// Simulated ranks share one process.
Json if_real(Json value) { return mpi::is_simulated() ? Json() : std::move(value); }

Json phases_of(const Phases& phases) {
  std::map<std::string, Json> seconds{{"compute", 0.0}};
  for (const std::string_view name : Phases::overheads) seconds[std::string(name)] = 0.0;
  for (const auto& [name, log] : phases.logs()) seconds[std::string(name)] = log.seconds();
  return Json::object({seconds.begin(), seconds.end()});
}

Json ranks_of(const RunRecord& record) {
  std::vector<Json> ranks;
  for (int rank = 0; rank < std::ssize(record.job.machines); ++rank) {
    const Machine& machine = record.job.machines[rank];
    const RankFigures& figures = record.outcome.ranks.at(rank);
    const worker::RankProfile& profile = record.profiles.at(rank);
    Json::Members members{{"rank", rank},
                          {"host", machine.host},
                          {"threads", record.job.context.crew.workers_on(rank)},
                          {"busy_seconds", figures.busy_seconds},
                          {"communication_seconds", figures.communication_seconds},
                          {"serial_seconds", figures.serial_seconds},
                          {"idle_seconds", figures.idle_seconds},
                          {"cpu_seconds", if_real(profile.cpu_seconds)},
                          {"peak_memory_bytes", if_real(profile.peak_memory_bytes)},
                          {"tasks", figures.tasks},
                          {"isa", name_of(record.job.options.isa.value_or(machine.best_isa))}};
    members.insert(members.end(), figures.extra.begin(), figures.extra.end());
    ranks.push_back(Json::object(members));
  }
  return Json::array(ranks);
}

Json options_of(const Settings& settings) {
  Json::Members members;
  for (const auto& [key, setting] : settings) {
    const std::vector<std::string>& texts = setting.texts;
    members.emplace_back(
        key, setting.repeats ? Json::array({texts.begin(), texts.end()}) : texts.front());
  }
  return Json::object(members);
}

bool shares_cpus(const Job& job) {
  std::vector<int> threads(job.machines.size());
  for (int rank = 0; rank < std::ssize(threads); ++rank)
    threads[rank] = job.context.crew.workers_on(rank);
  return !mpi::is_simulated() && is_oversubscribed(job.machines, threads);
}

Json provenance_of(const RunRecord& record) {
  const auto slurm_job = environment_variable("SLURM_JOB_ID");
  return Json::object({{"version", version()},
                       {"commit", commit()},
                       {"isa", name_of(record.job.context.isa)},
                       {"mpi", mpi::library_version()},
                       {"cpu", record.job.machines.front().cpu_model},
                       {"host_cpus", record.job.machines.front().host_cpus},
                       {"memory_bytes", record.job.machines.front().memory_bytes},
                       {"compiler", compiler()},
                       {"simulated", mpi::is_simulated()},
                       {"oversubscribed", shares_cpus(record.job)},
                       {"options", options_of(record.job.settings)},
                       {"inputs", Json::object(record.input_hashes)},
                       {"slurm_job", slurm_job ? Json(*slurm_job) : Json()}});
}

}  // namespace

void add_time_shares(Outcome& outcome, const std::vector<worker::RankProfile>& profiles) {
  outcome.ranks.resize(profiles.size());
  for (std::size_t rank = 0; rank < profiles.size(); ++rank) {
    RankFigures& figures = outcome.ranks[rank];
    double rest = std::max(0.0, outcome.compute_seconds - figures.busy_seconds);
    figures.communication_seconds = std::min(rest, profiles[rank].message_seconds);
    rest -= figures.communication_seconds;
    figures.idle_seconds = rank == 0 ? std::min(rest, profiles[rank].wait_seconds) : rest;
    figures.serial_seconds = rest - figures.idle_seconds;
  }
}

std::string RunRecord::json() const {
  const bool stopped = stopped_early(outcome.ending);
  Json::Members seconds{{"total", total_seconds}, {"compute", outcome.compute_seconds}};
  seconds.insert(seconds.end(), outcome.seconds.begin(), outcome.seconds.end());
  return Json::object({{"schema", schema},
                       {"command", job.command.name},
                       {"status", stopped ? "stopped" : "complete"},
                       {"stop_reason", stopped ? Json(stop_reason_of(outcome.ending)) : Json()},
                       {"result", Json::object(outcome.result)},
                       {"work", Json::object(outcome.work)},
                       {"resumed", outcome.resumed},
                       {"seconds", Json::object(seconds)},
                       {"phases", phases_of(job.context.world.profile().phases)},
                       {"ranks", ranks_of(*this)},
                       {"provenance", provenance_of(*this)}})
             .text() +
         "\n";
}

std::string RunRecord::summary() const {
  Outcome::Lines lines = outcome.summary;
  if (outcome.has_own_time) {
    lines.emplace_back(
        "time",
        fmt::format("{} on {}, {} in all, {}", duration_text(outcome.compute_seconds),
                    counted(job.machines.size(), mpi::is_simulated() ? "simulated rank" : "rank"),
                    counted(job.context.crew.workers(), "thread"), name_of(job.context.isa)));
  }
  std::string text;
  for (const std::string& row : outcome.table) text += printable(row) + "\n";
  if (!text.empty()) text += "\n";
  for (const auto& [label, value] : lines)
    text += fmt::format("{:<11} {}\n", label, printable(value));
  return text;
}

}  // namespace tessarun::master

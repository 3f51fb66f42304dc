#include "master/study/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "common/text/text.hpp"
#include "master/report/trace.hpp"

namespace tessarun::master::study {
namespace {

using nlohmann::json;

constexpr std::size_t largest_file_bytes = std::size_t{1} << 30;
constexpr std::size_t most_timeline_rows = 32;
constexpr std::size_t spans_per_row = 250;
// Start-up and polling add to a rank's CPU time, so alone on its cores it gets more than this.
constexpr double least_cpu_share = 0.85;
constexpr double shortest_judged_seconds = 0.05;

double imbalance_of(const json& work, const std::vector<RankTimes>& ranks) {
  if (work.contains("imbalance")) return work.at("imbalance");
  double longest = 0;
  double mean = 0;
  for (const RankTimes& rank : ranks) {
    longest = std::max(longest, rank.compute);
    mean += rank.compute / static_cast<double>(ranks.size());
  }
  return mean > 0 ? std::max(longest / mean - 1, 0.0) : 0;
}

bool is_starved(const json& rank) {
  const double busy = rank.at("busy_seconds").get<double>() * rank.at("threads").get<int>();
  const json cpu = rank.value("cpu_seconds", json());
  return cpu.is_number() && busy > shortest_judged_seconds &&
         cpu.get<double>() < least_cpu_share * busy;
}

void add_provenance(const json& source, Record& record) {
  for (const auto& [label, key] : {std::pair{"Version", "version"},
                                   {"Commit", "commit"},
                                   {"Compiler", "compiler"},
                                   {"MPI", "mpi"},
                                   {"CPU", "cpu"},
                                   {"Slurm jobs", "slurm_job"}}) {
    if (source.value(key, json()).is_string())
      record.provenance[label].insert(source.at(key).get<std::string>());
  }
  if (source.contains("host_cpus")) {
    record.provenance["Host of rank 0"].insert(
        fmt::format("{} and {}", counted(source.at("host_cpus").get<int>(), "CPU"),
                    bytes_text(source.at("memory_bytes").get<double>())));
  }
  if (!source.contains("inputs")) return;
  record.inputs = source.at("inputs").get<std::map<std::string, std::string>>();
  for (const auto& [path, hash] : *record.inputs)
    record.provenance["Inputs, with their hashes"].insert(fmt::format("{} ({})", path, hash));
}

Record record_of(const std::string& text, const json& file) {
  const json& work = file.at("work");
  const json& source = file.at("provenance");
  const std::size_t result_start = std::min(text.find(R"("result")"), text.size());
  Record record{.seconds = std::max(file.at("seconds").at("compute").get<double>(), 1e-9),
                .result = text.substr(result_start, text.find(R"("work")") - result_start),
                .is_oversubscribed = source.at("oversubscribed")};
  record.whole_seconds = std::max(file.at("seconds").at("total").get<double>(), record.seconds);
  record.phases = file.value("phases", decltype(record.phases){{"compute", record.seconds}});
  record.is_contended =
      !record.is_oversubscribed &&
      std::ranges::any_of(file.at("ranks").get_ref<const json::array_t&>(), is_starved);
  for (const char* unit : {"nodes", "cell_updates", "rays", "pixels"})
    record.work += work.value(unit, 0.0);
  for (const json& rank : file.at("ranks")) {
    record.ranks.push_back({rank.at("threads"), rank.at("busy_seconds"),
                            rank.at("communication_seconds"), rank.at("serial_seconds"),
                            rank.at("idle_seconds")});
    record.provenance["Hosts"].insert(rank.at("host").get<std::string>());
    record.provenance["Instruction set"].insert(rank.at("isa").get<std::string>());
  }
  record.hosts = static_cast<int>(record.provenance["Hosts"].size());
  record.imbalance = imbalance_of(work, record.ranks);
  add_provenance(source, record);
  return record;
}

using Rows = std::map<std::pair<int, int>, TimelineRow>;

/// Null for an event that is not drawn.
SpanLog* lane_of(const json& event, Timeline& timeline, Rows& rows) {
  const int rank = event.at("pid");
  const int row = event.at("tid");
  const bool is_name = event.at("ph") == "M";
  if (row >= first_thread_row && row < first_phase_row) {
    const int thread = row - first_thread_row;
    TimelineRow& lanes = rows.try_emplace({rank, thread}, TimelineRow{rank, thread}).first->second;
    if (is_name) return nullptr;
    return event.at("cat") == "split" ? &lanes.splits : &lanes.tasks;
  }
  if (rank != 0 || is_name) return nullptr;
  if (row >= first_phase_row) return &timeline.phases[event.at("name")];
  return row == waits_row ? &timeline.waits : &timeline.messages;
}

void add_event(const json& event, SpanLog& lane) {
  const double start = 1e-6 * event.at("ts").get<double>();
  lane.keep(spans_per_row);
  lane.add({start, start + 1e-6 * event.value("dur", 0.0),
            1e-6 * event.at("args").value("active_us", 0.0), std::bit_cast<std::uint64_t>(start),
            event.at("args").at("count")});
}

}  // namespace

Record read_record(const std::filesystem::path& path) {
  const std::string text = read_file(path, largest_file_bytes);
  try {
    const json file = json::parse(text);
    if (file.at("status") == "complete" && !file.at("ranks").empty()) return record_of(text, file);
    throw InputError(path, "the run is not complete");
  } catch (const json::exception& error) {
    throw InputError(path, fmt::format("this is no run record: {}", error.what()));
  }
}

Timeline read_timeline(const std::filesystem::path& path) {
  Timeline timeline;
  Rows rows;
  try {
    const json file = json::parse(read_file(path, largest_file_bytes));
    for (const json& event : file.at("traceEvents")) {
      if (SpanLog* const lane = lane_of(event, timeline, rows)) add_event(event, *lane);
    }
  } catch (const json::exception& error) {
    throw InputError(path, fmt::format("this is no trace: {}", error.what()));
  }
  const std::size_t stride = (rows.size() + most_timeline_rows - 1) / most_timeline_rows;
  for (std::size_t index = 0; auto& [place, row] : rows) {
    if (index++ % stride == 0) timeline.threads.push_back(std::move(row));
  }
  return timeline;
}

}  // namespace tessarun::master::study

#include "master/study/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <nlohmann/json.hpp>

#include "common/io/files.hpp"
#include "common/text/errors.hpp"
#include "master/report/trace.hpp"

namespace tessarun::master::study {
namespace {

using nlohmann::json;

constexpr std::size_t largest_file_bytes = std::size_t{1} << 30;
constexpr std::size_t most_timeline_rows = 32;
constexpr std::size_t spans_per_row = 250;
constexpr int first_thread_row = 3;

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

Record record_of(const std::string& text, const json& file) {
  const json& work = file.at("work");
  const json& source = file.at("provenance");
  const std::size_t result_start = std::min(text.find(R"("result")"), text.size());
  Record record{.seconds = std::max(file.at("seconds").at("compute").get<double>(), 1e-9),
                .result = text.substr(result_start, text.find(R"("work")") - result_start),
                .is_oversubscribed = source.at("oversubscribed")};
  for (const char* unit : {"nodes", "cell_updates", "rays", "pixels"})
    record.work += work.value(unit, 0.0);
  for (const json& rank : file.at("ranks")) {
    record.ranks.push_back({rank.at("threads"), rank.at("busy_seconds"),
                            rank.at("communication_seconds"), rank.at("serial_seconds"),
                            rank.at("idle_seconds")});
    record.provenance["Hosts"].insert(rank.at("host").get<std::string>());
    record.provenance["Instruction set"].insert(rank.at("isa").get<std::string>());
  }
  if (source.contains("inputs"))
    record.inputs = source.at("inputs").get<std::map<std::string, std::string>>();
  record.hosts = static_cast<int>(record.provenance["Hosts"].size());
  record.imbalance = imbalance_of(work, record.ranks);
  for (const auto& [label, key] : {std::pair{"Version", "version"},
                                   {"Commit", "commit"},
                                   {"MPI", "mpi"},
                                   {"CPU", "cpu"},
                                   {"Slurm jobs", "slurm_job"}}) {
    if (source.at(key).is_string())
      record.provenance[label].insert(source.at(key).get<std::string>());
  }
  return record;
}

void add_event(const json& event, std::map<std::pair<int, int>, TimelineRow>& rows) {
  const int rank = event.at("pid");
  const int thread = event.at("tid").get<int>() - first_thread_row;
  if (thread < 0 || event.at("tid") >= first_phase_row) return;
  TimelineRow& row = rows.try_emplace({rank, thread}, TimelineRow{rank, thread}).first->second;
  if (event.at("ph") == "M") return;
  const double start = 1e-6 * event.at("ts").get<double>();
  SpanLog& lane = event.at("cat") == "split" ? row.splits : row.tasks;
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

std::vector<TimelineRow> read_timeline(const std::filesystem::path& path) {
  std::map<std::pair<int, int>, TimelineRow> rows;
  try {
    const json file = json::parse(read_file(path, largest_file_bytes));
    for (const json& event : file.at("traceEvents")) add_event(event, rows);
  } catch (const json::exception& error) {
    throw InputError(path, fmt::format("this is no trace: {}", error.what()));
  }
  const std::size_t stride = (rows.size() + most_timeline_rows - 1) / most_timeline_rows;
  std::vector<TimelineRow> picked;
  for (std::size_t index = 0; auto& [place, row] : rows) {
    if (index++ % stride == 0) picked.push_back(std::move(row));
  }
  return picked;
}

}  // namespace tessarun::master::study

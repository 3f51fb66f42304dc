#include "master/report/trace.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/io/files.hpp"
#include "common/text/json.hpp"

namespace tessarun::master {
namespace {

using Track = worker::RankProfile::Track;

/// A rank's rows: its waits, its messages, and then its threads.
int row_of(const Track& track) {
  if (track.kind == Track::Kind::waits) return 1;
  return track.kind == Track::Kind::messages ? 2 : 3 + track.thread;
}

std::string row_name(const Track& track) {
  if (track.kind == Track::Kind::waits) return "waits";
  return track.kind == Track::Kind::messages ? "messages" : fmt::format("thread {}", track.thread);
}

std::string naming_event(const char* what, int rank, int row, const std::string& name) {
  return fmt::format(R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}})", what,
                     rank, row, Json(name).text());
}

std::string event(int rank, const Track& track, const Span& span, double origin) {
  const std::string place = fmt::format(R"("pid":{},"tid":{},"ts":{:.3f})", rank, row_of(track),
                                        1e6 * (span.start - origin));
  if (track.kind == Track::Kind::splits) {
    return fmt::format(R"({{"ph":"i","cat":"split","name":"split",{},"args":{{"count":{}}}}})",
                       place, span.count);
  }
  std::string category = track.kind == Track::Kind::waits ? "wait" : "message";
  std::string name = category;
  if (track.kind == Track::Kind::tasks) {
    category = "task";
    name =
        span.count == 1 ? fmt::format("task {}", span.name) : fmt::format("{} tasks", span.count);
  }
  return fmt::format(
      R"({{"ph":"X","cat":"{}","name":"{}",{},"dur":{:.3f},"args":{{"count":{},"active_us":{:.3f}}}}})",
      category, name, place, 1e6 * (span.end - span.start), span.count, 1e6 * span.seconds);
}

}  // namespace

std::size_t spans_per_lane(int ranks, int workers) {
  constexpr int most_spans = 200'000;
  return std::max(32, most_spans / (2 * (ranks + workers)));
}

void write_trace(const std::filesystem::path& path,
                 const std::vector<worker::RankProfile>& profiles,
                 const std::vector<Machine>& machines, double origin) {
  OutputFile file(path);
  file.write(R"({"displayTimeUnit":"ms","traceEvents":[)");
  for (int rank = 0; rank < std::ssize(profiles); ++rank) {
    file.write(rank == 0 ? "\n" : ",\n");
    file.write(naming_event("process_name", rank, 0,
                            fmt::format("rank {} on {}", rank, machines[rank].host)));
    for (const Track& track : profiles[rank].tracks) {
      if (track.kind != Track::Kind::splits)
        file.write(",\n" + naming_event("thread_name", rank, row_of(track), row_name(track)));
      for (const Span& span : track.spans) file.write(",\n" + event(rank, track, span, origin));
    }
  }
  file.write("\n]}\n");
  file.commit();
}

}  // namespace tessarun::master

#include "master/report/trace.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/io/files.hpp"
#include "common/text/json.hpp"

namespace tessarun::master {
namespace {

using Track = worker::RankProfile::Track;

int row_of(const Track& track) {
  if (track.kind == Track::Kind::waits) return waits_row;
  return track.kind == Track::Kind::messages ? messages_row : first_thread_row + track.thread;
}

std::string row_name(const Track& track) {
  if (track.kind == Track::Kind::waits) return "waits";
  return track.kind == Track::Kind::messages ? "messages" : fmt::format("thread {}", track.thread);
}

std::string naming_event(const char* what, int rank, int row, const std::string& name) {
  return fmt::format(R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}})", what,
                     rank, row, Json(name).text());
}

std::string span_event(std::string_view category, std::string_view name, int rank, int row,
                       const Span& span, double origin, std::string_view more_args = "") {
  return fmt::format(
      R"({{"ph":"X","cat":"{}","name":"{}","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f},"args":{{"count":{},"active_us":{:.3f}{}}}}})",
      category, name, rank, row, 1e6 * (span.start - origin), 1e6 * (span.end - span.start),
      span.count, 1e6 * span.seconds, more_args);
}

std::string args_of(const Traffic& traffic) {
  return fmt::format(R"(,"peer":{},"sent_bytes":{},"received_bytes":{})",
                     (traffic.peer < 0 ? Json() : Json(traffic.peer)).text(), traffic.sent_bytes,
                     traffic.received_bytes);
}

std::string event(int rank, const Track& track, const Span& span, double origin) {
  const int row = row_of(track);
  switch (track.kind) {
    case Track::Kind::splits:
      return fmt::format(
          R"({{"ph":"i","cat":"split","name":"split","pid":{},"tid":{},"ts":{:.3f},"args":{{"count":{}}}}})",
          rank, row, 1e6 * (span.start - origin), span.count);
    case Track::Kind::waits:
      return span_event("wait", "wait", rank, row, span, origin);
    case Track::Kind::messages:
      return span_event("message", "message", rank, row, span, origin, args_of(span.traffic));
    default:
      return span_event(
          "task",
          span.count == 1 ? fmt::format("task {}", span.name) : fmt::format("{} tasks", span.count),
          rank, row, span, origin);
  }
}

}  // namespace

std::size_t spans_per_lane(int ranks, int workers) {
  constexpr int most_spans = 200'000;
  return std::max(32, most_spans / (2 * (ranks + workers)));
}

void write_trace(const Job& job, const std::vector<worker::RankProfile>& profiles, double origin) {
  OutputFile file(job.options.trace);
  file.write(R"({"displayTimeUnit":"ms","traceEvents":[)");
  for (int rank = 0; rank < std::ssize(profiles); ++rank) {
    file.write(rank == 0 ? "\n" : ",\n");
    file.write(naming_event("process_name", rank, 0,
                            fmt::format("rank {} on {}", rank, job.machines[rank].host)));
    for (const Track& track : profiles[rank].tracks) {
      if (track.kind != Track::Kind::splits)
        file.write(",\n" + naming_event("thread_name", rank, row_of(track), row_name(track)));
      for (const Span& span : track.spans) file.write(",\n" + event(rank, track, span, origin));
    }
  }
  for (int row = first_phase_row;
       const auto& [name, log] : job.context.world.profile().phases.logs()) {
    file.write(",\n" + naming_event("thread_name", 0, row, fmt::format("phase: {}", name)));
    for (const Span& span : log.spans())
      file.write(",\n" + span_event("phase", name, 0, row, span, origin));
    ++row;
  }
  file.write("\n]}\n");
  file.commit();
}

}  // namespace tessarun::master

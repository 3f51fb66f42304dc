#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

namespace tessarun {

/// What some messages carried.
struct Traffic {
  static constexpr std::int64_t nobody = -1;
  static constexpr std::int64_t several = -2;

  std::int64_t peer = nobody;  ///< The other rank.
  std::uint64_t sent_bytes = 0;
  std::uint64_t received_bytes = 0;

  Traffic& operator+=(const Traffic& other) {
    if (other.peer != nobody) peer = peer == nobody || peer == other.peer ? other.peer : several;
    sent_bytes += other.sent_bytes;
    received_bytes += other.received_bytes;
    return *this;
  }
};

/// One piece of activity, or several that lie close together.
struct Span {
  double start = 0;
  double end = 0;
  double seconds = 0;      ///< Without the gaps between the pieces.
  std::uint64_t name = 0;  ///< Of the first piece, such as a task's id.
  std::uint64_t count = 1;
  Traffic traffic{};
};

/// What one thread spent on one kind of activity. For that thread alone to write.
class SpanLog {
 public:
  /// From now on it keeps at most this many spans, joining neighbours ever more coarsely.
  void keep(std::size_t most_spans) { most_spans_ = most_spans; }

  /// Spans come in order of time. One that follows closely under the same name continues the last.
  void add(const Span& span);
  void add(double start, double end, std::uint64_t name) {
    end = std::max(start, end);
    add({start, end, end - start, name});
  }

  [[nodiscard]] double seconds() const { return seconds_; }
  [[nodiscard]] const std::vector<Span>& spans() const { return spans_; }

 private:
  void append(const Span& span);

  double seconds_ = 0;
  std::vector<Span> spans_;
  std::size_t most_spans_ = 0;
  std::uint64_t last_name_ = 0;
  double grain_seconds_ = 0;  ///< Spans that start less than this apart are joined.
};

/// Gives each moment of a run to one named phase.
class Phases {
 public:
  /// The phases in which the job itself is not being computed.
  static constexpr std::array<std::string_view, 4> overheads{"read", "distribute", "save", "write"};

  /// Ends the phase in hand, and returns its name. An empty name is no phase.
  std::string_view enter(std::string_view name, double now);

  /// Up to the last enter().
  [[nodiscard]] const std::map<std::string_view, SpanLog>& logs() const { return logs_; }
  [[nodiscard]] double seconds(std::string_view name) const;
  /// Of all phases but the overheads.
  [[nodiscard]] double compute_seconds() const;

 private:
  std::map<std::string_view, SpanLog> logs_;
  std::string_view current_;
  double since_ = 0;
};

/// Where one rank's time went.
struct Profile {
  struct Thread {
    SpanLog tasks;
    SpanLog splits;  ///< Moments at which it gave part of a task away.
  };

  // The main thread's.
  Phases phases;
  SpanLog messages;
  SpanLog waits;
  bool is_clocked = false;
  Traffic traffic;  ///< Since the running Stopwatch started.

  std::vector<Thread> threads;  ///< Empty unless the run is traced.

  void trace(int thread_count, std::size_t most_spans_per_lane);

  /// Null unless the run is traced.
  [[nodiscard]] Thread* thread(int index) { return threads.empty() ? nullptr : &threads.at(index); }
};

}  // namespace tessarun

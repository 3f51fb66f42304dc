// Workers beat from within their waits, so one that is stuck anywhere falls silent. Rank 0 may
// read, plan or write for minutes on end, so a thread beats for it. That thread also ends the
// process if the main thread uses no CPU for the whole timeout, as when a file system has stopped
// answering.
#include "common/mpi/heartbeat.hpp"

#include <pthread.h>

#include <csignal>
#include <cstdio>
#include <ctime>
#include <functional>
#include <map>

#include "common/io/output_stream.hpp"
#include "common/mpi/calls.hpp"

namespace tessarun::mpi {
namespace {

constexpr int beat_tag = 1;
constexpr int farewell_tag = 2;
constexpr int beats_per_timeout = 8;

// Every wait in this folder must reach the heartbeat, whichever object it belongs to.
Heartbeat::Line* open_line = nullptr;
std::optional<int> lost;

void watch_main_thread(const std::stop_token& stop, clockid_t cpu_clock, double interval,
                       const std::function<void()>& beat) {
  Doorbell stopped;
  const std::stop_callback on_stop(stop, [&stopped] { stopped.ring(); });
  timespec used{};
  for (int idle_turns = 0; !stopped.wait(interval); beat()) {
    const timespec before = used;
    clock_gettime(cpu_clock, &used);
    const bool is_idle = used.tv_sec == before.tv_sec && used.tv_nsec == before.tv_nsec;
    idle_turns = is_idle && !PipeWait::is_under_way() ? idle_turns + 1 : 0;
    if (idle_turns <= beats_per_timeout) continue;
    std::fputs("error: rank 0 has been blocked for all of --worker-timeout, so the job ends\n",
               stderr);
    std::raise(SIGKILL);
  }
}

}  // namespace

class Heartbeat::Line {
 public:
  // The last rank is the likeliest to be on another host than rank 0.
  Line(const World& world, double interval, bool watches_master)
      : is_master_(world.rank() == 0),
        listener_(is_master_ ? world.size() - 1 : 0),
        interval_(interval) {
    for (int rank = 1; is_master_ && rank < world.size(); ++rank) missed_beats_[rank] = 0;
    if (watches_master && world.rank() == world.size() - 1) missed_beats_[0] = 0;
    open_line = this;
  }
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;
  ~Line() { open_line = nullptr; }

  // Silence is counted in the listener's own turns, so a time in which it was away blames nobody.
  void pulse() {
    const double now = mpi::now();
    if (now < next_turn_) return;
    next_turn_ = now + interval_;
    if (!is_closing_) send(beat_tag);
    listen();
    for (auto& [rank, missed] : missed_beats_) {
      if (++missed <= beats_per_timeout) continue;
      lost = rank;
      throw RankLost();
    }
  }

  // Rank 0 leaves last, so that it is watched to the end.
  void close() {
    is_closing_ = !is_master_;
    if (!is_master_) send(farewell_tag);
    Doorbell silent;
    poll_until(
        [this] {
          pulse();
          listen();
          return missed_beats_.empty();
        },
        never, silent);
    if (is_master_) send(farewell_tag);
  }

  void send(int tag) const {
    MPI_Request request = MPI_REQUEST_NULL;
    CALL_MPI(MPI_Isend, nullptr, 0, MPI_BYTE, listener_, tag, communicator_.handle(), &request);
    if (tag == beat_tag) return CALL_MPI(MPI_Request_free, &request);
    CALL_MPI(MPI_Wait, &request, MPI_STATUS_IGNORE);
  }

 private:
  void listen() {
    while (!missed_beats_.empty()) {
      int found = 0;
      MPI_Status status{};
      CALL_MPI(MPI_Iprobe, MPI_ANY_SOURCE, MPI_ANY_TAG, communicator_.handle(), &found, &status);
      if (found == 0) return;
      CALL_MPI(MPI_Recv, nullptr, 0, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG,
               communicator_.handle(), MPI_STATUS_IGNORE);
      missed_beats_[status.MPI_SOURCE] = 0;
      if (status.MPI_TAG == farewell_tag) missed_beats_.erase(status.MPI_SOURCE);
    }
  }

  Communicator communicator_;
  bool is_master_;
  int listener_;
  double interval_;
  double next_turn_ = 0;
  bool is_closing_ = false;
  std::map<int, int> missed_beats_;  ///< By rank, of those that have not left.
};

Heartbeat::Heartbeat(const World& world, double timeout_seconds) {
  if (timeout_seconds <= 0 || under_smpi || !rank_from_launcher()) return;
  const double interval = timeout_seconds / beats_per_timeout;
  // Without threads, rank 0 would seem hung whenever it works alone.
  const bool is_watched = world.allows_threads();
  if (world.size() > 1) line_ = std::make_unique<Line>(world, interval, is_watched);
  if (world.rank() != 0 || !is_watched) return;
  clockid_t cpu_clock{};
  pthread_getcpuclockid(pthread_self(), &cpu_clock);
  watchdog_ = std::jthread(watch_main_thread, cpu_clock, interval, [this] {
    if (line_) line_->send(beat_tag);
  });
}

Heartbeat::~Heartbeat() = default;

void Heartbeat::dismiss() {
  watchdog_ = {};
  if (line_) line_->close();
}

void pulse() {
  if (open_line != nullptr) open_line->pulse();
}

std::optional<int> lost_rank() { return lost; }

}  // namespace tessarun::mpi

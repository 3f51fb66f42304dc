#include "common/mpi/heartbeat.hpp"

#include <map>

#include "common/mpi/calls.hpp"

namespace tessarun::mpi {
namespace {

constexpr int beat_tag = 1;
constexpr int farewell_tag = 2;
constexpr int beats_per_timeout = 8;

// Every wait in this folder must reach the heartbeat, whichever object it belongs to.
Heartbeat::Line* open_line = nullptr;
std::optional<int> lost;

}  // namespace

class Heartbeat::Line {
 public:
  Line(const World& world, double timeout_seconds)
      : is_master_(world.rank() == 0), interval_(timeout_seconds / beats_per_timeout) {
    for (int rank = 1; is_master_ && rank < world.size(); ++rank) missed_beats_[rank] = 0;
    open_line = this;
  }
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;
  ~Line() { open_line = nullptr; }

  // Silence is counted in rank 0's own turns, so a time in which it was away blames nobody.
  void pulse() {
    const double now = mpi::now();
    if (now < next_turn_) return;
    next_turn_ = now + interval_;
    if (!is_master_) return send(beat_tag);
    listen();
    for (auto& [rank, missed] : missed_beats_) {
      if (++missed <= beats_per_timeout) continue;
      lost = rank;
      throw RankLost();
    }
  }

  void close() {
    if (!is_master_) return send(farewell_tag);
    Doorbell silent;
    poll_until(
        [this] {
          pulse();
          listen();
          return missed_beats_.empty();
        },
        never, silent);
  }

 private:
  void send(int tag) const {
    MPI_Request request = MPI_REQUEST_NULL;
    check(MPI_Isend(nullptr, 0, MPI_BYTE, 0, tag, communicator_.handle(), &request), "MPI_Isend");
    check(tag == beat_tag ? MPI_Request_free(&request) : MPI_Wait(&request, MPI_STATUS_IGNORE),
          "MPI_Wait");
  }

  void listen() {
    while (true) {
      int found = 0;
      MPI_Status status{};
      check(MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, communicator_.handle(), &found, &status),
            "MPI_Iprobe");
      if (found == 0) return;
      check(MPI_Recv(nullptr, 0, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG,
                     communicator_.handle(), MPI_STATUS_IGNORE),
            "MPI_Recv");
      missed_beats_[status.MPI_SOURCE] = 0;
      if (status.MPI_TAG == farewell_tag) missed_beats_.erase(status.MPI_SOURCE);
    }
  }

  Communicator communicator_;
  bool is_master_;
  double interval_;
  double next_turn_ = 0;
  std::map<int, int> missed_beats_;  ///< By rank, of those that have not left.
};

Heartbeat::Heartbeat(const World& world, double timeout_seconds)
    : line_(world.size() > 1 && timeout_seconds > 0 && !under_smpi
                ? std::make_unique<Line>(world, timeout_seconds)
                : nullptr) {}

Heartbeat::~Heartbeat() = default;

void Heartbeat::dismiss() {
  if (line_) line_->close();
}

void pulse() {
  if (open_line != nullptr) open_line->pulse();
}

std::optional<int> lost_rank() { return lost; }

}  // namespace tessarun::mpi

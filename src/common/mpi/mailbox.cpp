#include "common/mpi/mailbox.hpp"

#include <cstdint>
#include <cstring>
#include <exception>
#include <list>
#include <vector>

#include "common/mpi/calls.hpp"

namespace tessarun::mpi {
namespace {

// A message starts with an envelope: its length, then its content if that fits. Content that does
// not fit follows in pieces, under a tag that the standing receive does not match.
constexpr int envelope_tag = 1;
constexpr int piece_tag = 2;
constexpr std::size_t envelope_bytes = std::size_t{64} * 1024;
// Finished sends are released when there is no mail, or else once they take this much.
constexpr std::size_t tidy_up_bytes = std::size_t{256} * 1024;
constexpr std::size_t length_bytes = sizeof(std::uint64_t);

bool fits_envelope(std::uint64_t length) { return length <= envelope_bytes - length_bytes; }

}  // namespace

class Mailbox::Link {
 public:
  explicit Link(std::size_t piece_bytes) : piece_bytes_(piece_bytes) { listen(); }
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  ~Link() {
    if (listening_ == MPI_REQUEST_NULL) return;
    const auto lock = lock_library();
    MPI_Cancel(&listening_);
    MPI_Wait(&listening_, MPI_STATUS_IGNORE);
  }

  void send(int rank, Bytes content) {
    const std::uint64_t length = content.size();
    Bytes envelope(reinterpret_cast<const char*>(&length), length_bytes);
    if (fits_envelope(length)) {
      envelope += content;
      post(rank, envelope_tag, std::move(envelope), envelope_bytes);
    } else {
      post(rank, envelope_tag, std::move(envelope), envelope_bytes);
      post(rank, piece_tag, std::move(content), piece_bytes_);
    }
  }

  /// Releases what has been sent. Returns how much is still on its way.
  std::size_t unsent_bytes() {
    while (!outgoing_.empty()) {
      std::vector<MPI_Request>& requests = outgoing_.front().requests;
      if (!std::ranges::all_of(requests, [](MPI_Request& request) { return test(request); })) break;
      outgoing_bytes_ -= outgoing_.front().bytes.size();
      outgoing_.pop_front();
    }
    return outgoing_bytes_;
  }

  bool has_mail() {
    has_envelope_ = has_envelope_ || (under_smpi ? probe() : test(listening_, &arrival_));
    if (!has_envelope_) unsent_bytes();
    return has_envelope_;
  }

  /// Requires has_mail().
  Message take() {
    std::uint64_t length = 0;
    std::memcpy(&length, envelope_.data(), length_bytes);
    Message message{arrival_.MPI_SOURCE, {}};
    message.content = fits_envelope(length) ? envelope_.substr(length_bytes, length)
                                            : receive_pieces(message.sender, length);
    listen();
    return message;
  }

 private:
  struct Outgoing {
    Bytes bytes;
    std::vector<MPI_Request> requests;
  };

  /// SimGrid 3.32 keeps each receive that MPI_Test has completed in a list, which it searches at
  /// every step. A blocking one leaves no trace.
  bool probe() {
    int found = 0;
    CALL_MPI(MPI_Iprobe, MPI_ANY_SOURCE, envelope_tag, communicator_.handle(), &found, &arrival_);
    if (found == 0) return false;
    CALL_MPI(MPI_Recv, envelope_.data(), envelope_bytes, MPI_BYTE, arrival_.MPI_SOURCE,
             envelope_tag, communicator_.handle(), MPI_STATUS_IGNORE);
    return true;
  }

  void listen() {
    has_envelope_ = false;
    if (under_smpi) return;
    CALL_MPI(MPI_Irecv, envelope_.data(), envelope_bytes, MPI_BYTE, MPI_ANY_SOURCE, envelope_tag,
             communicator_.handle(), &listening_);
  }

  [[nodiscard]] static int piece_length(const Bytes& bytes, std::size_t offset, std::size_t most) {
    return static_cast<int>(std::min(most, bytes.size() - offset));
  }

  void post(int rank, int tag, Bytes bytes, std::size_t piece_bytes) {
    if (outgoing_bytes_ > tidy_up_bytes) unsent_bytes();
    outgoing_bytes_ += bytes.size();
    Outgoing& message = outgoing_.emplace_back(Outgoing{std::move(bytes), {}});
    for (std::size_t offset = 0; offset < message.bytes.size(); offset += piece_bytes) {
      CALL_MPI(MPI_Isend, &message.bytes[offset], piece_length(message.bytes, offset, piece_bytes),
               MPI_BYTE, rank, tag, communicator_.handle(), &message.requests.emplace_back());
    }
  }

  [[nodiscard]] Bytes receive_pieces(int sender, std::size_t length) const {
    Bytes content(length, '\0');
    for (std::size_t offset = 0; offset < length; offset += piece_bytes_) {
      MPI_Request request = MPI_REQUEST_NULL;
      CALL_MPI(MPI_Irecv, &content[offset], piece_length(content, offset, piece_bytes_), MPI_BYTE,
               sender, piece_tag, communicator_.handle(), &request);
      await_eagerly(request);
    }
    return content;
  }

  Communicator communicator_;
  std::size_t piece_bytes_;
  Bytes envelope_ = Bytes(envelope_bytes, '\0');
  MPI_Request listening_ = MPI_REQUEST_NULL;  ///< Null while an envelope waits to be taken.
  bool has_envelope_ = false;
  MPI_Status arrival_{};
  std::list<Outgoing> outgoing_;
  std::size_t outgoing_bytes_ = 0;
};

Mailbox::Mailbox(const World& world, std::size_t piece_bytes) : world_(world) {
  if (world.size() > 1) {
    link_ = std::make_unique<Link>(piece_bytes == 0 ? largest_piece_bytes : piece_bytes);
  }
}

Mailbox::~Mailbox() {
  // A failing rank is on its way to abort the job, and MPI may still be using the buffers.
  if (std::uncaught_exceptions() > 0) static_cast<void>(link_.release());
}

void Mailbox::send(int rank, Bytes content) {
  const Stopwatch sending(world_, &Profile::messages);
  world_.profile().traffic += {.peer = rank, .sent_bytes = content.size()};
  link_->send(rank, std::move(content));
}

std::optional<Message> Mailbox::receive() {
  if (!link_ || !link_->has_mail()) return std::nullopt;
  const Stopwatch receiving(world_, &Profile::messages);
  Message message = link_->take();
  world_.profile().traffic += {.peer = message.sender, .received_bytes = message.content.size()};
  return message;
}

void Mailbox::wait(double deadline, Doorbell& doorbell) {
  const Stopwatch waiting(world_, &Profile::waits);
  if (link_) {
    poll_until([this] { return link_->has_mail(); }, deadline, doorbell);
  } else {
    doorbell.wait(std::min(deadline - world_.now(), 1.0));
  }
}

void Mailbox::flush(std::size_t allowed_bytes) {
  if (!link_ || link_->unsent_bytes() <= allowed_bytes) return;
  const Stopwatch sending(world_, &Profile::messages);
  Doorbell silent;
  poll_until([&] { return link_->unsent_bytes() <= allowed_bytes; }, never, silent);
}

}  // namespace tessarun::mpi

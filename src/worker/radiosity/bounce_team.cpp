#include "worker/radiosity/bounce_team.hpp"

#include "common/mpi/exchange.hpp"
#include "common/radiosity/kernel.hpp"
#include "worker/serve.hpp"

namespace tessarun::worker {
namespace {

class Member {
 public:
  explicit Member(const Context& context) : context_(context), exchange_(context.world) {}

  void obey(const BounceOrder& order) {
    const int rank = context_.world.rank();
    if (rank > order.members) return;
    const std::size_t count = order.gatherers_of(rank);
    if (!threads_) {
      threads_ = Threads::make(Threading::threads, context_.crew.workers_on(rank));
      receive(BounceTag::elements, elements_, order.gatherers);
      receive(BounceTag::branches, branches_, order.branches);
      receive(BounceTag::gatherers, gatherers_, count);
      receive(BounceTag::links, links_, count);
    }
    receive(BounceTag::impulses, impulses_, count);

    const radiosity::Bounces bounces{.linked_elements = order.linked_elements,
                                     .elements = elements_,
                                     .branches = branches_,
                                     .first_chunk = order.first_chunk_of(rank),
                                     .gatherers = gatherers_,
                                     .links = links_,
                                     .impulses = impulses_,
                                     .goal = order.goal};
    std::vector<radiosity::Rgb> gains(count);
    BounceReport report;
    report.result = bounces.follow(
        gains, *threads_,
        [&](auto records, std::size_t record_bytes) {
          report.bytes_pooled += pool(order, records, record_bytes);
        },
        [this] { exchange_.wait(); });
    exchange_.send_items(0, BounceTag::gains, std::span(gains));
    exchange_.send_items(0, BounceTag::report, std::span(&report, 1));
    exchange_.wait();
  }

 private:
  template <class Item>
  void receive(BounceTag tag, std::vector<Item>& items, std::size_t count) {
    items.resize(count);
    exchange_.receive_items(0, tag, std::span(items));
  }

  /// Returns the bytes that it has sent.
  std::size_t pool(const BounceOrder& order, std::span<std::uint8_t> records,
                   std::size_t record_bytes) {
    const auto part_of = [&](int rank) {
      const std::size_t first = order.first_chunk_of(rank);
      return records.subspan(first * record_bytes,
                             (order.first_chunk_of(rank + 1) - first) * record_bytes);
    };
    const int rank = context_.world.rank();
    for (int other = 1; other <= order.members; ++other) {
      if (other == rank) continue;
      exchange_.receive_items(other, BounceTag::pool, part_of(other));
      exchange_.send_items(other, BounceTag::pool, part_of(rank));
    }
    exchange_.wait();
    return part_of(rank).size() * (order.members - 1);
  }

  const Context& context_;
  mpi::Exchange exchange_;
  std::unique_ptr<Threads> threads_;  ///< Null until the first order.
  std::vector<radiosity::ElementId> elements_;
  std::vector<radiosity::Branch> branches_;
  std::vector<radiosity::Gatherer> gatherers_;
  std::vector<radiosity::Links> links_;
  std::vector<radiosity::Impulse> impulses_;
};

}  // namespace

void serve_radiosity(const Context& context) {
  Member member(context);
  serve_with<radiosity::Kernel>(
      context, [&](std::string_view order) { member.obey(farm::from_wire<BounceOrder>(order)); });
}

}  // namespace tessarun::worker

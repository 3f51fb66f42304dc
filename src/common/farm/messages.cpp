#include "common/farm/messages.hpp"

#include <algorithm>

#include "common/base/archive.hpp"

namespace tessarun::farm {

int Crew::rank_of(WorkerId worker) const {
  return static_cast<int>(std::ranges::upper_bound(first_worker, worker) - first_worker.begin()) -
         1;
}

Bytes encode(const std::vector<Order>& orders) { return to_bytes(orders); }

Bytes encode(const Bundle& bundle) { return to_bytes(bundle); }

std::vector<Order> decode_orders(Bytes bytes) {
  return from_bytes<std::vector<Order>>(std::move(bytes));
}

Bundle decode_bundle(Bytes bytes) { return from_bytes<Bundle>(std::move(bytes)); }

}  // namespace tessarun::farm

#include "common/farm/messages.hpp"

#include <algorithm>

#include "common/farm/wire.hpp"

namespace tessarun::farm {

int WorkerMap::rank_of(WorkerId worker) const {
  return static_cast<int>(std::ranges::upper_bound(first_worker, worker) - first_worker.begin()) -
         1;
}

Bytes encode(const std::vector<Order>& orders) { return to_wire(orders); }

Bytes encode(const Bundle& bundle) { return to_wire(bundle); }

std::vector<Order> decode_orders(std::string_view bytes) {
  return from_wire<std::vector<Order>>(bytes);
}

Bundle decode_bundle(std::string_view bytes) { return from_wire<Bundle>(bytes); }

}  // namespace tessarun::farm

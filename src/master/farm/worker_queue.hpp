#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "common/farm/messages.hpp"

namespace tessarun::master {

/// Some of the workers, the one with the least key first, and of those the lowest. It is a binary
/// heap that knows each worker's place. A tree would cost a thousand workers' master a cache miss
/// at each level, for every message.
template <class Key>
class WorkerQueue {
 public:
  explicit WorkerQueue(std::size_t workers) : places_(workers, absent) {}

  [[nodiscard]] bool empty() const { return heap_.empty(); }
  [[nodiscard]] std::size_t size() const { return heap_.size(); }
  [[nodiscard]] farm::WorkerId first() const { return heap_.front().second; }

  /// Without a key, the worker is not in the queue.
  void set(farm::WorkerId worker, std::optional<Key> key) {
    if (key && places_[worker] == absent) {
      heap_.emplace_back();
      settle(heap_.size() - 1, {*key, worker});
    } else if (key) {
      settle(places_[worker], {*key, worker});
    } else if (places_[worker] != absent) {
      const std::size_t gap = std::exchange(places_[worker], absent);
      const Entry last = heap_.back();
      heap_.pop_back();
      if (gap < heap_.size()) settle(gap, last);
    }
  }

 private:
  using Entry = std::pair<Key, farm::WorkerId>;

  static constexpr std::uint32_t absent = UINT32_MAX;

  void put(std::size_t place, Entry entry) {
    heap_[place] = entry;
    places_[entry.second] = static_cast<std::uint32_t>(place);
  }

  /// Moves the gap up or down to where the entry belongs.
  void settle(std::size_t gap, Entry entry) {
    for (; gap > 0 && entry < heap_[(gap - 1) / 2]; gap = (gap - 1) / 2)
      put(gap, heap_[(gap - 1) / 2]);
    for (std::size_t child = 2 * gap + 1; child < heap_.size(); child = 2 * gap + 1) {
      if (child + 1 < heap_.size() && heap_[child + 1] < heap_[child]) ++child;
      if (entry < heap_[child]) break;
      put(std::exchange(gap, child), heap_[child]);
    }
    put(gap, entry);
  }

  std::vector<Entry> heap_;
  std::vector<std::uint32_t> places_;  ///< By worker.
};

}  // namespace tessarun::master

#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "common/system/pages.hpp"

namespace tessarun::life {

/// Numbers of items that one thread may fill.
struct Allotment {
  std::uint32_t next = 0;
  std::uint32_t end = 0;
};

/// Gives equal keys the same number. Items lie in the order in which they were made, which keeps
/// those of one place and time together in the cache. An open hash table holds their numbers beside
/// their hashes, so that a search seldom reads a wrong item. Item 0 is all zeros, and not in it.
template <class Item>
class InternTable {
 public:
  using Key = decltype(Item::key);

  static constexpr std::size_t least_capacity = 512;
  static constexpr double bytes_per_item = sizeof(Item) + 2 * 8 + 4;

  /// Returns 0 if it is full. Threads may do this at once if it `is_shared`.
  [[gnu::always_inline]] std::uint32_t intern(const Key& key, std::uint32_t hash, Allotment& own,
                                              bool is_shared) {
    for (std::size_t at = home_of(hash);; at = at + 1 == slots_.size() ? 0 : at + 1) {
      const std::atomic_ref slot(slots_[at]);
      std::uint64_t entry = slot.load(std::memory_order_acquire);
      if (entry == 0) {
        if (own.next == own.end && !allot(own)) return 0;
        items_[own.next] = Item{key};
        const std::uint64_t made = std::uint64_t{hash} << 32 | own.next;
        if (!is_shared) slot.store(made, std::memory_order_relaxed);
        if (!is_shared || slot.compare_exchange_strong(entry, made)) return own.next++;
      }
      const auto number = static_cast<std::uint32_t>(entry);
      if (entry >> 32 == hash && __builtin_memcmp(&items_[number].key, &key, sizeof key) == 0)
        return number;
    }
  }

  /// Takes back what is left of it, if it was the last.
  void take_back(const Allotment& own) {
    std::size_t end = own.end;
    allotted_.compare_exchange_strong(end, own.next);
  }

  void prefetch(std::uint32_t hash) const { __builtin_prefetch(&slots_[home_of(hash)]); }

  /// Once the slot has come: the item that it most likely names.
  void prefetch_item(std::uint32_t hash) const {
    const std::uint64_t entry =
        std::atomic_ref(slots_[home_of(hash)]).load(std::memory_order_relaxed);
    __builtin_prefetch(&items_[entry >> 32 == hash ? static_cast<std::uint32_t>(entry) : 0]);
  }

  [[nodiscard]] Item& operator[](std::uint32_t number) const { return items_[number]; }
  /// With the numbers that are allotted but unused.
  [[nodiscard]] std::size_t size() const { return std::min(allotted_.load(), capacity()); }
  [[nodiscard]] std::size_t capacity() const { return items_.size(); }
  [[nodiscard]] bool is_full() const { return size() + allotment_size > capacity(); }

  /// For no less than its size.
  void reserve(std::size_t capacity) {
    allotted_ = size();
    items_.resize(capacity);
    PagedArray<std::uint64_t> old(2 * capacity);
    slots_.swap(old);
    for (std::size_t at = 0; at < old.size(); ++at) {
      if (old[at] != 0) place(old[at]);
    }
  }

  /// Moves each item whose new number is not 0 there, after `renumber(item)`, which returns its
  /// hash. The new numbers rise from 1. Every Allotment is void.
  void compact(const std::vector<std::uint32_t>& new_numbers, const auto& renumber) {
    std::fill_n(slots_.data(), slots_.size(), 0);
    allotted_ = 1;
    for (std::size_t number = 1; number < new_numbers.size(); ++number) {
      if (new_numbers[number] == 0) continue;
      Item& item = items_[allotted_++] = items_[number];
      place(std::uint64_t{renumber(item)} << 32 | new_numbers[number]);
    }
  }

 private:
  static constexpr std::size_t allotment_size = 64;

  [[nodiscard]] std::size_t home_of(std::uint32_t hash) const { return hash * slots_.size() >> 32; }

  void place(std::uint64_t entry) {
    std::size_t at = home_of(static_cast<std::uint32_t>(entry >> 32));
    while (slots_[at] != 0) at = at + 1 == slots_.size() ? 0 : at + 1;
    slots_[at] = entry;
  }

  bool allot(Allotment& own) {
    const std::size_t first = allotted_.fetch_add(allotment_size);
    if (first + allotment_size > capacity()) return false;
    own = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(first + allotment_size)};
    return true;
  }

  PagedArray<Item> items_{least_capacity};
  PagedArray<std::uint64_t> slots_{2 * least_capacity};
  alignas(64) std::atomic<std::size_t> allotted_ = 1;
};

}  // namespace tessarun::life

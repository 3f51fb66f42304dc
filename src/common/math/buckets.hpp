#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace tessarun {

/// The numbers below a count, grouped by a small key in linear time. Each group is in rising order.
class Buckets {
 public:
  /// `bucket_of(number)` is below `buckets`, and is called twice for each.
  Buckets(std::uint32_t count, std::size_t buckets, const auto& bucket_of)
      : starts_(buckets + 1), numbers_(count) {
    for (std::uint32_t number = 0; number < count; ++number) ++starts_[bucket_of(number)];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (std::uint32_t number = count; number-- > 0;)
      numbers_[--starts_[bucket_of(number)]] = number;
  }

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::span<const std::uint32_t> operator[](std::size_t bucket) const {
    return std::span(numbers_).subspan(starts_[bucket], starts_[bucket + 1] - starts_[bucket]);
  }
  /// Group after group.
  [[nodiscard]] std::span<const std::uint32_t> all() const { return numbers_; }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace tessarun

#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace tessarun {

enum class Threading : std::uint8_t { threads, openmp };

/// A rank's threads, of which the caller is number 0.
class Threads {
 public:
  static constexpr std::size_t chunk_size = 2048;
  [[nodiscard]] static std::size_t chunks_in(std::size_t count) {
    return (count + chunk_size - 1) / chunk_size;
  }

  /// While it lives, the caller does the jobs alone and calls `poll` after each, so that it can
  /// attend to other things. The other threads join in whenever that returns false.
  class Interleaved {
   public:
    Interleaved(Threads& threads, std::function<bool()> poll) : threads_(threads) {
      threads.poll_ = std::move(poll);
    }
    Interleaved(const Interleaved&) = delete;
    Interleaved& operator=(const Interleaved&) = delete;
    ~Interleaved() { threads_.poll_ = nullptr; }

   private:
    Threads& threads_;
  };

  static std::unique_ptr<Threads> make(Threading threading, int count);

  explicit Threads(int count) : count_(count) {}
  virtual ~Threads() = default;

  [[nodiscard]] int count() const { return count_; }

  /// Calls `work(job, thread)` for each job below `jobs`, on whichever thread is free, and returns
  /// when all are done. Rethrows what a job throws.
  void run(int jobs, const std::function<void(int, int)>& work);

  /// The same for the numbers below `count`, in runs: `work(begin, end)`. The runs do not depend on
  /// the threads.
  void run_chunks(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work);

  /// The same, one number at a time.
  void run_each(std::size_t count, const auto& work) {
    run_chunks(count, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) work(index);
    });
  }

  /// The same on the caller alone, for work that must keep its order. It only polls.
  void run_in_order(std::size_t count, const auto& work) {
    for (std::size_t begin = 0; begin < count; begin += chunk_size) {
      const std::size_t end = std::min(begin + chunk_size, count);
      for (std::size_t index = begin; index < end; ++index) work(index);
      if (poll_) poll_();
    }
  }

  /// Makes `items` the list of `item_at(number)`.
  template <class Item>
  void tabulate(std::size_t count, std::vector<Item>& items, const auto& item_at) {
    items.resize(count);
    run_each(count, [&](std::size_t index) { items[index] = item_at(index); });
  }

  /// Adds up what `work` returns for those runs, in their order.
  template <class Sum>
  [[nodiscard]] Sum sum_chunks(std::size_t count, const auto& work) {
    std::vector<Sum> sums(chunks_in(count));
    run_chunks(count, [&](std::size_t begin, std::size_t end) {
      sums[begin / chunk_size] = work(begin, end);
    });
    Sum total{};
    for (const Sum& sum : sums) total += sum;
    return total;
  }

  /// Appends to `items` what `work(begin, end, items)` would, run after run.
  template <class Item>
  void collect_chunks(std::size_t count, std::vector<Item>& items, const auto& work) {
    std::vector<std::vector<Item>> parts(count_ > 1 ? chunks_in(count) : 0);
    run_chunks(count, [&](std::size_t begin, std::size_t end) {
      if (parts.empty()) return work(begin, end, items);
      std::vector<Item> part;  // Neighbours in `parts` share a cache line.
      work(begin, end, part);
      parts[begin / chunk_size] = std::move(part);
    });
    for (const std::vector<Item>& part : parts) items.insert(items.end(), part.begin(), part.end());
  }

  /// The same, one number at a time: `work(number, items)`.
  template <class Item>
  void collect(std::size_t count, std::vector<Item>& items, const auto& work) {
    collect_chunks(count, items, [&](std::size_t begin, std::size_t end, std::vector<Item>& found) {
      for (std::size_t index = begin; index < end; ++index) work(index, found);
    });
  }

 private:
  /// Calls `work(thread)` once for each, with a barrier before and after. It does not throw.
  virtual void on_each(const std::function<void(int)>& work) = 0;

  int count_;
  std::function<bool()> poll_;
};

}  // namespace tessarun

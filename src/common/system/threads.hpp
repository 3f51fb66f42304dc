#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

namespace tessarun {

enum class Threading : std::uint8_t { threads, openmp };

/// A rank's threads, of which the caller is number 0.
class Threads {
 public:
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

  /// Adds up what `work` returns for those runs, in their order.
  template <class Sum>
  [[nodiscard]] Sum sum_chunks(std::size_t count, const auto& work) {
    std::vector<Sum> sums((count + chunk_size - 1) / chunk_size);
    run_chunks(count, [&](std::size_t begin, std::size_t end) {
      sums[begin / chunk_size] = work(begin, end);
    });
    Sum total{};
    for (const Sum& sum : sums) total += sum;
    return total;
  }

 private:
  static constexpr std::size_t chunk_size = 2048;

  /// Calls `work(thread)` once for each, with a barrier before and after. It does not throw.
  virtual void on_each(const std::function<void(int)>& work) = 0;

  int count_;
};

}  // namespace tessarun

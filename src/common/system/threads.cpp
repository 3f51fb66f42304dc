#include "common/system/threads.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "common/system/clock.hpp"

namespace tessarun {
namespace {

/// std::barrier sleeps almost at once, and waking takes as long as a small board's time block.
class Barrier {
 public:
  explicit Barrier(int count) : count_(count) {}

  void arrive_and_wait() {
    constexpr double spin_seconds = 200e-6;
    const unsigned phase = phase_;
    if (++arrived_ == count_) {
      arrived_ = 0;
      ++phase_;
      phase_.notify_all();
      return;
    }
    const double start = steady_seconds();
    while (phase_ == phase && steady_seconds() < start + spin_seconds) std::this_thread::yield();
    phase_.wait(phase);
  }

  /// While one that stays has yet to arrive.
  void shrink_to(int count) { count_ = count; }

 private:
  std::atomic<int> count_;
  std::atomic<int> arrived_ = 0;
  std::atomic<unsigned> phase_ = 0;
};

class ExplicitThreads final : public Threads {
 public:
  explicit ExplicitThreads(int count) : Threads(count), barrier_(count) {
    try {
      for (int thread = 1; thread < count; ++thread)
        helpers_.emplace_back([this, thread] { help(thread); });
    } catch (...) {
      barrier_.shrink_to(static_cast<int>(helpers_.size()) + 1);
      dismiss();
      throw;
    }
  }
  ExplicitThreads(const ExplicitThreads&) = delete;
  ExplicitThreads& operator=(const ExplicitThreads&) = delete;

  ~ExplicitThreads() override { dismiss(); }

 private:
  void dismiss() {
    work_ = nullptr;
    barrier_.arrive_and_wait();
    for (std::thread& helper : helpers_) helper.join();
  }

  void on_each(const std::function<void(int)>& work) override {
    work_ = &work;
    barrier_.arrive_and_wait();
    work(0);
    barrier_.arrive_and_wait();
  }

  void help(int thread) {
    for (barrier_.arrive_and_wait(); work_ != nullptr; barrier_.arrive_and_wait()) {
      (*work_)(thread);
      barrier_.arrive_and_wait();
    }
  }

  Barrier barrier_;
  const std::function<void(int)>* work_ = nullptr;
  std::vector<std::thread> helpers_;
};

class OpenMpThreads final : public Threads {
 public:
  using Threads::Threads;

 private:
  // This schedule gives iteration 0 to the calling thread, which alone may call MPI.
  void on_each(const std::function<void(int)>& work) override {
    const int threads = count();
#pragma omp parallel for num_threads(threads) schedule(static, 1)
    for (int thread = 0; thread < threads; ++thread) work(thread);
  }
};

}  // namespace

std::unique_ptr<Threads> Threads::make(Threading threading, int count) {
  if (threading == Threading::openmp) return std::make_unique<OpenMpThreads>(count);
  return std::make_unique<ExplicitThreads>(count);
}

void Threads::run(int jobs, const std::function<void(int, int)>& work) {
  int done = 0;
  for (bool is_alone = poll_ || jobs == 1; done < jobs && (is_alone || count_ == 1); ++done) {
    work(done, 0);
    is_alone = poll_ && poll_();
  }
  if (done == jobs) return;
  std::atomic<int> next_job = done;
  std::atomic_flag has_failed;
  std::exception_ptr failure;
  on_each([&](int thread) {
    try {
      for (int job = next_job++; job < jobs; job = next_job++) work(job, thread);
    } catch (...) {
      if (!has_failed.test_and_set()) failure = std::current_exception();
    }
  });
  if (failure) std::rethrow_exception(failure);
}

void Threads::run_chunks(std::size_t count,
                         const std::function<void(std::size_t, std::size_t)>& work) {
  run(static_cast<int>(chunks_in(count)), [&](int chunk, int /*thread*/) {
    work(chunk * chunk_size, std::min((chunk + 1) * chunk_size, count));
  });
}

}  // namespace tessarun

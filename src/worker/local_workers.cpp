#include "worker/local_workers.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "common/system/clock.hpp"

namespace tessarun::worker {
namespace {

// While the master computes, no worker gets an answer.
constexpr double longest_slice_of_master_seconds = 0.0004;

/// Routine reports keep the ledger fresh. In a large job they are spaced out to spare the master.
double report_interval_seconds(int workers) {
  constexpr double reports_per_second = 2000;
  return std::max(0.1, workers / reports_per_second);
}

}  // namespace

class LocalWorkers::Helper {
 public:
  Helper(LocalWorkers& workers, Runner runner)
      : workers_(workers),
        runner_(std::move(runner)),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void deliver(farm::Order order) {
    {
      const std::lock_guard lock(mutex_);
      inbox_.push_back(std::move(order));
    }
    delivered_.notify_one();
  }

 private:
  void run(const std::stop_token& stop) {
    try {
      while (!stop.stop_requested()) {
        for (farm::Order& order : take_orders(stop)) runner_.receive(std::move(order));
        if (auto report = runner_.run_slice()) {
          workers_.post(std::move(*report));
          workers_.wait_for_room(stop);
        }
      }
    } catch (...) {
      workers_.post(std::current_exception());
    }
  }

  std::vector<farm::Order> take_orders(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (!runner_.is_active()) delivered_.wait(lock, stop, [this] { return !inbox_.empty(); });
    return std::exchange(inbox_, {});
  }

  LocalWorkers& workers_;
  Runner runner_;
  std::mutex mutex_;
  std::condition_variable_any delivered_;
  std::vector<farm::Order> inbox_;
  std::jthread thread_;
};

LocalWorkers::LocalWorkers(const Context& context, const farm::KernelHost& host)
    : first_helper_(context.crew.first_worker[context.world.rank()]) {
  const mpi::World& world = context.world;
  const double interval = report_interval_seconds(context.crew.workers());
  const farm::WorkerId first = first_helper_;
  const auto runner = [&](farm::WorkerId id, std::function<double()> clock, farm::Pace pace) {
    return Runner(PullWorker(id, host.make_executor()), std::move(clock), pace, interval,
                  world.profile().thread(id - first));
  };
  farm::Pace main_pace = host.pace();
  if (world.rank() == 0 && context.crew.workers() > 1)
    main_pace.slice_seconds = std::min(main_pace.slice_seconds, longest_slice_of_master_seconds);
  if (world.rank() != 0 || context.crew.master_computes)
    main_runner_.emplace(runner(
        first_helper_++, [&world] { return world.now(); }, main_pace));
  for (farm::WorkerId id = first_helper_; id < context.crew.first_worker[world.rank() + 1]; ++id)
    helpers_.push_back(std::make_unique<Helper>(*this, runner(id, steady_seconds, host.pace())));
}

LocalWorkers::~LocalWorkers() = default;

void LocalWorkers::deliver(farm::Order order) {
  if (order.kind == farm::Order::Kind::stop || order.kind == farm::Order::Kind::leave)
    ++last_reports_due_;
  if (order.worker < first_helper_) {
    main_runner_.value().receive(std::move(order));
  } else {
    Helper& helper = *helpers_.at(order.worker - first_helper_);
    helper.deliver(std::move(order));
  }
}

bool LocalWorkers::run_slice() {
  if (!main_runner_ || !main_runner_->is_active()) return false;
  if (auto report = main_runner_->run_slice()) post(std::move(*report));
  return true;
}

std::vector<farm::Report> LocalWorkers::take_reports() {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  if (std::exchange(result_bytes_, 0) >= farm::most_waiting_bytes) reports_taken_.notify_all();
  last_reports_due_ -= std::ranges::count(reports_, true, &farm::Report::is_last);
  std::erase_if(reports_, [](const farm::Report& report) { return !report.is_awaited; });
  return std::exchange(reports_, {});
}

void LocalWorkers::wait_for_room(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  reports_taken_.wait(lock, stop, [this] { return result_bytes_ < farm::most_waiting_bytes; });
}

void LocalWorkers::post(farm::Report report) {
  const std::lock_guard lock(mutex_);
  result_bytes_ += report.result.size();
  reports_.push_back(std::move(report));
  doorbell_.ring();
}

void LocalWorkers::post(std::exception_ptr failure) {
  const std::lock_guard lock(mutex_);
  failure_ = std::move(failure);
  doorbell_.ring();
}

}  // namespace tessarun::worker

// A program whose kernel throws on one worker, while the others would compute for ever.

#include <thread>

#include "master/farm/farm.hpp"
#include "worker/serve.hpp"
#include "workloads.hpp"

namespace tessarun {
namespace {

struct Faulty {
  using Problem = int;  ///< The task that throws.
  using Task = int;
  using Result = int;

  explicit Faulty(int task) : faulty_task(task) {}

  bool advance(Task& task, Result& /*result*/, std::uint64_t /*budget*/) const {
    if (task == faulty_task) throw std::runtime_error("a deliberate fault");
    return false;
  }

  static void merge(Result& /*result*/, Result /*other*/) {}

  int faulty_task;
};

class FaultyDriver final : public master::Driver {
 public:
  master::Options declare() override {
    return {
        master::integer_option("--worker", worker_, 0, 100, "The worker that throws"),
        master::flag_option("--block", blocks_, "Rank 0 waits as for a file system that is down")};
  }

  void prepare(const master::Job& /*job*/) override {
    if (blocks_) std::this_thread::sleep_for(std::chrono::seconds(60));
  }

  master::Outcome run(const master::Job& job) override {
    std::vector<int> workers;
    while (std::ssize(workers) < job.context.crew.workers()) {
      workers.push_back(static_cast<int>(workers.size()));
    }
    master::Farm<Faulty>(job.context, worker_).run(workers, {.preferred_workers = workers});
    return {};
  }

 private:
  int worker_ = 0;
  bool blocks_ = false;
};

std::unique_ptr<master::Driver> make_driver() { return std::make_unique<FaultyDriver>(); }

}  // namespace

std::vector<master::Workload> workloads() {
  return {{"fault throw", "", "", make_driver, worker::serve<Faulty>}};
}

}  // namespace tessarun

// A whole workload: one kernel, one driver and one table row. Linked with src/main.cpp, it runs as
//   mpirun -n 4 build/queens queens count --size 15

#include <bit>
#include <boost/serialization/array.hpp>

#include "master/resume/farm_driver.hpp"
#include "worker/serve.hpp"
#include "workloads.hpp"

namespace tessarun {
namespace {

/// Queens on the first rows, as the squares of the next row that they attack.
struct Board {
  std::uint32_t columns = 0;
  std::uint32_t rising = 0;
  std::uint32_t falling = 0;

  void serialize(auto& archive, unsigned /*version*/) { archive& columns& rising& falling; }
};

class Queens {
 public:
  using Problem = int;              ///< The board's side.
  using Task = std::vector<Board>;  ///< A depth-first stack, with the largest subtrees first.
  using Result = std::uint64_t;

  explicit Queens(int side) : full_row_((1U << side) - 1) {}

  bool advance(Task& stack, Result& solutions, std::uint64_t budget) const {
    for (; budget > 0 && !stack.empty(); --budget) {
      const Board board = stack.back();
      stack.pop_back();
      if (board.columns == full_row_) ++solutions;
      std::uint32_t safe = full_row_ & ~(board.columns | board.rising | board.falling);
      for (; safe != 0; safe &= safe - 1) {
        const std::uint32_t queen = 1U << std::countr_zero(safe);
        stack.push_back(
            {board.columns | queen, (board.rising | queen) << 1, (board.falling | queen) >> 1});
      }
    }
    return stack.empty();
  }

  static std::optional<Task> split(Task& stack) {
    if (stack.size() < 2) return std::nullopt;
    Task gift{stack.front()};
    stack.erase(stack.begin());
    return gift;
  }

  static void merge(Result& solutions, Result more) { solutions += more; }

 private:
  std::uint32_t full_row_;
};

class QueensCounter final : public master::FarmDriver<Queens> {
 public:
  master::Options declare() override {
    return {master::integer_option("--size", side_, 1, 27, "The board's side (default: 8)")};
  }

 private:
  Start start(const master::Job& /*job*/) override {
    return {.problem = side_, .tasks = {Queens::Task{Board{}}}};
  }

  void report(const std::uint64_t& solutions, master::Outcome& outcome) override {
    outcome.result = {{"solutions", solutions}};
    outcome.summary = {{"solutions", std::to_string(solutions)}};
  }

  int side_ = 8;
};

std::unique_ptr<master::Driver> make_counter() { return std::make_unique<QueensCounter>(); }

}  // namespace

std::vector<master::Workload> workloads() {
  return {{"queens count", "Count the ways to place N queens", "  queens queens count --size 12",
           make_counter, worker::serve<Queens>}};
}

}  // namespace tessarun

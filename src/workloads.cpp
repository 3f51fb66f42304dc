#include "workloads.hpp"

#include "common/puzzle/kernel.hpp"
#include "master/puzzle/solve.hpp"
#include "worker/serve.hpp"

namespace tessarun {

std::vector<master::Workload> workloads() {
  return {
      {"puzzle solve", "Count or list all solutions of an edge-matching puzzle",
       "  mpirun -n 2 tessarun puzzle solve configs/puzzle-small.txt\n"
       "  tessarun puzzle solve pieces.txt --solutions all.jsonl --picture first.svg\n"
       "  tessarun puzzle solve pieces.txt --checkpoint search.ckpt --time-limit 1:00:00\n"
       "  tessarun puzzle solve pieces.txt --schedule on-demand --cut-level 8 --json",
       master::make_puzzle_solver, worker::serve<puzzle::Kernel>},
  };
}

}  // namespace tessarun

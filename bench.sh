#!/usr/bin/env bash
# Builds and runs the benchmarks, which print each kernel's ratios to its baselines on one core.
# Arguments are piece files for the puzzle's. Run it on a quiet machine.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/scripts/setup.sh"

install_packages test
configure test build -DTESSARUN_TESTS=ON
compile build benchmarks
(($# > 0)) || set -- "$root"/configs/puzzle-{small,large}.txt

"$root/build/tests/puzzle_bench" "$@"
for workload in life pattern radiosity render; do
  [[ ! -x $root/build/tests/${workload}_bench ]] || "$root/build/tests/${workload}_bench"
done

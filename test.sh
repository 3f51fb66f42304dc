#!/usr/bin/env bash
# Installs what is missing, builds everything and runs the tests. --all, given first, adds the slow
# tier, which runs the manual's commands and needs a browser and Slurm.
# Other arguments go to ctest.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/scripts/setup.sh"

group="test"
tier=(--label-exclude 'browser|manual|slurm')
if [[ ${1:-} == --all ]]; then
  group=all
  tier=()
  shift
fi

install_packages "$group"
configure "$group" build -DTESSARUN_TESTS=ON
compile build
ctest --test-dir "$root/build" --output-on-failure --no-tests=error --parallel "$(nproc)" "${tier[@]}" "$@"

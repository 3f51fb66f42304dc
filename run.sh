#!/usr/bin/env bash
# Installs what is missing, builds build/tessarun and runs it. With no arguments, runs the demo.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/scripts/setup.sh"

install_packages build
[[ -f $root/build/cmake_install.cmake ]] || configure build build -DTESSARUN_TESTS=OFF
# SimGrid may have been installed since.
[[ ${1:-} != study || -f $root/build/tessarun-simulated ]] || configure build build
compile build tessarun
[[ ${1:-} != study ]] || allow_mpirun
(($# == 0)) || exec "$root/build/tessarun" "$@"

cd "$root"
TESSARUN=build/tessarun exec scripts/demo.sh out

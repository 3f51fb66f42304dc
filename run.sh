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

demo() {
  printf '\n$ mpirun -n 2 build/tessarun %s\n' "$*"
  mpirun -n 2 build/tessarun "$@" </dev/null
}

cd "$root"
mkdir -p out
allow_mpirun
demo puzzle solve --config configs/puzzle-small.toml --picture out/puzzle.svg
demo life run --config configs/life-small.toml --gif out/life.gif
demo radiosity solve --config configs/radiosity-small.toml -o out/room.png -o out/room.html
demo render run --config configs/render-small.toml -o out/pillars.gif
printf '\nThe pictures are in %s\n' "$root/out"

#!/usr/bin/env bash
# Runs clang-tidy on the source files named, or on all. Each is parsed alone, which also shows the
# missing includes that a unity build hides.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/setup.sh"
cd "$root"

files=("$@")
(($# > 0)) || mapfile -t files < <(git ls-files '*.cpp')

configure ci build-tidy -DTESSARUN_TESTS=ON -DCMAKE_UNITY_BUILD=OFF
# From release 22 on it skips the system's headers, which take most of the time.
printf '%s\0' "${files[@]}" | xargs -0 -n 1 -P "$(nproc)" clang-tidy-22 -p build-tidy --quiet

#!/usr/bin/env bash
# tests/fuzz/run.sh [SECONDS [SORT...]]
# Fuzzes the file readers under ASan and UBSan, ten minutes for each sort of file. It needs clang,
# libclang-rt-dev and libomp-dev. What it finds is left in build-fuzz/findings; once that is mended,
# keep the input in tests/fuzz/inputs/SORT, where the tests read it.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../../scripts/setup.sh"
cd "$root"

seconds=${1:-600}
sorts=("${@:2}")
((${#sorts[@]} > 0)) || sorts=(puzzle pattern obj mesh settings stored texture weather luminaire)

CXX=${CXX:-clang++} configure test build-fuzz -DTESSARUN_SANITIZE=address,undefined,fuzzer-no-link \
  -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS='-O1 -gline-tables-only'
compile build-fuzz fuzzer

code=0
for sort in "${sorts[@]}"; do
  corpus=build-fuzz/corpus/$sort
  mkdir -p "$corpus" build-fuzz/findings
  [[ $sort != stored ]] || cp tests/data/*.{ckpt,costs,model} "$corpus"
  [[ $sort != settings ]] || cp configs/*.{toml,pts,csv} tests/data/study-v1/study.json "$corpus"
  longest=32768
  [[ $sort != stored ]] || longest=524288
  TESSARUN_FUZZ=$sort build-fuzz/tests/fuzzer -max_total_time="$seconds" -timeout=20 -max_len=$longest \
    -artifact_prefix="build-fuzz/findings/$sort-" "$corpus" "tests/fuzz/inputs/$sort" || code=1
done
exit "$code"

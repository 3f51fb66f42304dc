#!/usr/bin/env bash
# tessarun-demo [FOLDER]
# Runs each workload of this build on two ranks, and leaves the pictures in FOLDER. The program is
# $TESSARUN, or else the one beside this command.
set -euo pipefail

if (($# > 1)) || [[ ${1:-} == -* ]]; then
  echo "usage: ${0##*/} [FOLDER]" >&2
  exit 2
fi
configs=$(realpath "$(dirname "$(realpath "$0")")/../configs")
program=${TESSARUN:-$(dirname "$0")/tessarun}
out=${1:-tessarun-demo}
commands=$("$program" --help)

# Open MPI 4 and 5 refuse root, and more ranks than cores, unless they are told.
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
if ((EUID == 0)); then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi

demo() {
  [[ $commands == *"tessarun $1 $2 "* ]] || return 0
  printf '\n$ mpirun -n 2 tessarun %s\n' "${*//"$PWD"\//}"
  "${TESSARUN_MPIRUN:-mpirun}" -n 2 "$program" "$@" </dev/null
}

mkdir -p "$out"
demo puzzle solve --config "$configs/puzzle-small.toml" --picture "$out/puzzle.svg"
demo life run --config "$configs/life-small.toml" --gif "$out/life.gif"
demo life census --config "$configs/census-small.toml" -o "$out/census.html"
bake=(radiosity solve --config "$configs/radiosity-small.toml" -o "$out/room.png")
demo "${bake[@]}" -o "$out/room.html" || demo "${bake[@]}" # A build without three.js has no pages.
demo render run --config "$configs/render-small.toml" -o "$out/pillars.gif"
printf '\nThe pictures are in %s\n' "$(realpath "$out")"

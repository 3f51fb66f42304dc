#!/usr/bin/env bash
# tests/soak.sh [KILLS]
# For each resumable command, kills a random rank at a random moment KILLS times (default: 100), restarting on
# another number of ranks each time. Whenever the job gets through, its result and its files must be
# those of an uninterrupted run. Takes some minutes; CI runs it with a few kills.
set -euo pipefail
# shellcheck source=scripts/setup.sh
source "$(dirname "$0")/../scripts/setup.sh"
allow_mpirun
kills=${1:-100}
program=${TESSARUN:-$root/build/tessarun}
RANDOM=${SEED:-1}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# start FOLDER RANKS ARGS...
start() {
  mkdir -p "$scratch/$1"
  rm -f "$scratch/status"
  TESSARUN_STATUS_FILE=$scratch/status mpirun --oversubscribe --bind-to none --mca odls_base_sigkill_timeout 0 \
    --wdir "$scratch/$1" -n "$2" "$program" "${@:3}" --threads 1 --json </dev/null >"$scratch/record" 2>"$scratch/log" &
  launcher=$!
}

# Which board a search ends on, and the times in a recording, differ from run to run.
keep_result() {
  grep -o '"result":.*"work":' "$scratch/record" | sed 's/"board":.*//' >"$scratch/$1/result"
  rm -f "$scratch/$1/checkpoint"{,.lock} "$scratch/$1/times.costs"
}

soak() {
  local killed=0 finished=0 ranks=1 victims
  start whole 1 "$@"
  wait "$launcher"
  keep_result whole
  while ((killed < kills)) || [[ -e $scratch/parts ]]; do
    ranks=$(((ranks + RANDOM % 4) % 5 + 1))
    start parts "$ranks" "$@" --checkpoint checkpoint --checkpoint-every 0.03
    until [[ -e $scratch/status ]] || ! kill -0 "$launcher" 2>/dev/null; do sleep 0.01; done
    sleep "0.$(printf %03d $((RANDOM % 300)))"
    mapfile -t victims < <(pgrep --parent "$launcher")
    if ((killed < kills && ${#victims[@]} > 0)); then
      kill -KILL "${victims[RANDOM % ${#victims[@]}]}" 2>/dev/null || true
    fi
    if wait "$launcher"; then
      keep_result parts
      diff -r "$scratch/whole" "$scratch/parts"
      rm -r "$scratch/parts"
      finished=$((finished + 1))
    elif grep '^error' "$scratch/log" | grep -v 'MPI_'; then
      exit 1
    else
      killed=$((killed + 1))
    fi
  done
  rm -r "$scratch/whole"
  echo "$1 $2: $killed kills, and $finished finished jobs that all match"
}

soak puzzle solve "$root/configs/puzzle-small.txt" --isa portable --solutions all.jsonl
"$program" puzzle generate --size 7x7 --colours 9 --frame-colours 3 -o "$scratch/pieces.txt" >/dev/null
soak puzzle search "$scratch/pieces.txt"
soak life run --size 4096x4095 --boundary torus --random 0.4 --generations 9000 -o end.rle --population-csv counts.csv --population-every 500
soak life run --size 1024x1024 --boundary open --random 0.4 --generations 9000 --engine tiles -o end.rle
soak life run --size 200x200 --boundary open --random 0.4 --generations 1000000 --engine hash -o end.rle
soak life census --soups 20000 -o objects.csv
soak radiosity solve --config "$root/configs/radiosity-small.toml" -o room.ply
soak radiosity annual --config "$root/configs/daylight-year.toml" --quality draft -o year.html
soak render run "$root/configs/room.obj" --path fly --frames 90 --size 480x270 -o frames
soak render collect "$root/configs/room.obj" --path fly --frames 40 --size 320x180 -o times.costs

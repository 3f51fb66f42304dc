#!/usr/bin/env bash
# Fails if an include goes against the arrows: main -> master -> worker -> common.
set -euo pipefail
cd "$(dirname "$0")/../src"

status=0

# forbid PATTERN REASON PATH...
forbid() {
  if grep -rnE "^ *# *include *[<\"]($1)" "${@:3}"; then
    echo "error: $2" >&2
    status=1
  fi
}

forbid '\.\./' "includes are written from src/" .
forbid 'mpi\.h|smpi/' "only common/mpi includes mpi.h" . --exclude-dir=mpi
forbid 'workloads' "only main.cpp knows the table of workloads" common worker master
forbid 'master/' "workers do not depend on the master" worker
forbid 'master/|worker/' "common depends on neither side" common
# What a folder of common may use besides itself and those of the base library.
declare -A uses=([puzzle]='farm' [page]='image' [scene]='image|page' [daylight]='scene'
  [radiosity]='daylight|page|scene' [render]='farm|forest|image|page|scene')
for folder in common/*/; do
  name=$(basename "$folder")
  others=$(find common -mindepth 1 -maxdepth 1 -type d | grep -vxE "common/(io|store|text|system|math|$name|${uses[$name]:-})" | paste -sd '|')
  forbid "($others)/" "$folder uses a folder that is not listed for it in $0" "$folder"
done
exit "$status"

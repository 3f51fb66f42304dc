#!/usr/bin/env bash
# sbatch --array=1-3 [SBATCH OPTIONS] slurm/puzzles.sbatch a.txt b.txt c.txt [FLAGS...]
# Task N of the array solves the Nth file as job.sbatch would, and prints its run record. With several
# files, the outputs that FLAGS name go to a folder for each task.
#SBATCH --job-name=tessarun-puzzles
#SBATCH --output=puzzle-%A-%a.json
#SBATCH --error=puzzle-%A-%a.log
#SBATCH --signal=USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append

files=()
while (($# > 0)) && [[ $1 != -* || -e $1 ]]; do
  files+=("$1")
  shift
done
task=${SLURM_ARRAY_TASK_ID:-0}
if ((task < 1 || task > ${#files[@]})); then
  echo "puzzles.sbatch: give sbatch --array=1-N for N files, and put any flags after the files" >&2
  exit 2
fi
((${#files[@]} == 1)) || set -- --output-dir "puzzle-$SLURM_ARRAY_JOB_ID-$task" "$@"

# Slurm runs a copy of this script, and under --export the site's settings do not come along.
script=$(scontrol --all show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=//p;T;q')
exec bash "${TESSARUN_SLURM:-${script%/puzzles.sbatch*}}/job.sbatch" puzzle solve --json "$@" -- "${files[task - 1]}"

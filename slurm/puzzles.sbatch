#!/usr/bin/env bash
# source slurm/site.sh; sbatch --array=1-3 [SBATCH OPTIONS] slurm/puzzles.sbatch a.txt b.txt c.txt
# Task N of the array solves the Nth file as job.sbatch would, and prints its run record.
#SBATCH --job-name=tessarun-puzzles
#SBATCH --output=puzzle-%A-%a.json
#SBATCH --error=puzzle-%A-%a.log
#SBATCH --signal=USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append

task=${SLURM_ARRAY_TASK_ID:-0}
if ((task < 1 || task > $#)); then
  echo "puzzles.sbatch: give sbatch --array=1-$#, one task for each file" >&2
  exit 2
fi
exec bash "${TESSARUN_SLURM:?source slurm/site.sh first}/job.sbatch" puzzle solve --json -- "${!task}"

#!/usr/bin/env bash
# sbatch [SBATCH OPTIONS] slurm/job.sbatch ARGS...
# Runs tessarun ARGS..., taking the program from $TESSARUN or else PATH. A minute before the time
# limit it stops in good order, and saves if ARGS name a --checkpoint.
#SBATCH --job-name=tessarun
#SBATCH --signal=USR1@60
set -euo pipefail

# From Slurm 22.05, srun does not inherit sbatch's --cpus-per-task.
exec srun --mpi=pmix --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" "${TESSARUN:-tessarun}" "$@"

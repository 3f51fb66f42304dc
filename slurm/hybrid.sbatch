#!/usr/bin/env bash
# source slurm/site.sh; sbatch [SBATCH OPTIONS] slurm/hybrid.sbatch ARGS...
# job.sbatch with a rank on each node and a thread on each of its CPUs. The threads share one copy of
# the scene or the tables. Set --cpus-per-task to a node's cores.
#SBATCH --job-name=tessarun
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --signal=USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append

exec bash "${TESSARUN_SLURM:?source slurm/site.sh first}/job.sbatch" "$@"

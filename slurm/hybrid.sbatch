#!/usr/bin/env bash
# sbatch [SBATCH OPTIONS] slurm/hybrid.sbatch ARGS...
# job.sbatch with a rank on each node and a thread on each of its CPUs. The threads share one copy of
# the scene or the tables. Set --cpus-per-task to a node's cores.
#SBATCH --job-name=tessarun
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=4
#SBATCH --signal=USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append

# Slurm runs a copy of this script, and under --export the site's settings do not come along.
script=$(scontrol --all show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=//p;T;q')
exec bash "${TESSARUN_SLURM:-${script%/hybrid.sbatch*}}/job.sbatch" "$@"

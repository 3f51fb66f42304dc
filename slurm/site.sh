# shellcheck shell=bash
# This site's settings. Edit them, then `source slurm/site.sh` before sbatch, which reads the
# SBATCH_ variables and passes all the others on to the job.

# module load gcc openmpi
# export SBATCH_PARTITION=compute
# export SBATCH_ACCOUNT=my-project
# export TESSARUN_CHECKPOINTS=/scratch/$USER   # By default, the folder that a job runs in.
# export TESSARUN_MPI=pmix                     # One of `srun --mpi=list`.
# export TESSARUN_MAX_RESTARTS=100

TESSARUN_SLURM=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export TESSARUN_SLURM
# A checkout's program, or an installed one.
for program in "$TESSARUN_SLURM"/../{build,../../bin}/tessarun; do
  [[ ! -x $program ]] || export TESSARUN=${TESSARUN:-$(realpath "$program")}
done
unset program

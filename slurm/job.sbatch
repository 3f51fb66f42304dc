#!/usr/bin/env bash
# sbatch [SBATCH OPTIONS] slurm/job.sbatch ARGS...
# Runs tessarun ARGS..., taking the program from $TESSARUN or else PATH. It checkpoints, and requeues
# itself until the work is complete. Site settings go in site.sh.
#SBATCH --job-name=tessarun
#SBATCH --signal=USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

most_restarts=${TESSARUN_MAX_RESTARTS:-100}
most_losses_in_a_row=3

# A job keeps its id when it is requeued, and each task of an array has its own.
name=${TESSARUN_CHECKPOINTS:-$PWD}/tessarun-${SLURM_CLUSTER_NAME:-slurm}-${SLURM_JOB_ID:?run this with sbatch}
export TESSARUN_CHECKPOINT=$name.ckpt TESSARUN_STATUS_FILE=$name.status
restarts=${SLURM_RESTART_COUNT:-0}

# On fewer nodes than TreeWidth, Slurm's tree fence waits for no other node, and MPI_Init can crash.
export SLURM_PMIX_FENCE=${SLURM_PMIX_FENCE:-ring}

say() { echo "job.sbatch: $*" >&2; }

give_up() {
  rm -f "$name.losses"
  local advice=
  [[ ! -e $name.ckpt ]] || advice="; to continue, submit it again with --checkpoint $name.ckpt"
  say "$1$advice"
  exit "$((code == 0 ? 1 : code))"
}

requeue() {
  # scontrol would also bring back a job that is being cancelled.
  [[ $(squeue --noheader --jobs "$SLURM_JOB_ID" --format '%A %T') == *"$SLURM_JOB_ID RUNNING"* ]] || give_up "the job was ended"
  ((restarts < most_restarts)) || give_up "$1, and all $most_restarts restarts are used up"
  say "$1; requeueing, for restart $((restarts + 1)) of at most $most_restarts"
  local job=$SLURM_JOB_ID
  [[ -z ${SLURM_ARRAY_TASK_ID:-} ]] || job=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID
  scontrol requeue "$job" || give_up "Slurm does not requeue this job"
  exit 0
}

# A command that has run before and now says nothing has failed to launch. Slurm can do that to the
# first step after a requeue, so it gets more tries.
for _ in 1 2 3; do
  rm -f "$name.status"
  # From Slurm 22.05, srun does not inherit sbatch's --cpus-per-task.
  srun --mpi="${TESSARUN_MPI:-pmix}" --kill-on-bad-exit --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" \
    "${TESSARUN:-tessarun}" "$@"
  code=$?
  status=$(cat "$name.status" 2>/dev/null)
  rm -f "$name.status"
  if [[ -n $status ]] || ((restarts == 0)); then break; fi
done
[[ -n $status ]] || ((restarts == 0)) || status=running

case $status in
  complete)
    rm -f "$name.ckpt" "$name.losses"
    exit 0
    ;;
  warning)
    rm -f "$name.losses"
    requeue "the time is nearly up"
    ;;
  running)
    echo >>"$name.losses"
    (($(wc -l <"$name.losses") <= most_losses_in_a_row)) || give_up "a rank was lost in each of the last runs"
    requeue "a rank was lost"
    ;;
  bad-input) code=2 ;;
  time-limit | memory-limit | signal) code=75 ;;
  "") exit "$code" ;;
esac
give_up "it stopped ($status)"

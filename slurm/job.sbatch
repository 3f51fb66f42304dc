#!/usr/bin/env bash
# sbatch [SBATCH OPTIONS] slurm/job.sbatch ARGS...
# Runs tessarun ARGS..., taking the program from $TESSARUN or else PATH. It checkpoints, and requeues
# itself until the work is complete. Site settings go in site.sh.
#SBATCH --job-name=tessarun
#SBATCH --signal=USR1@90
#SBATCH --requeue
#SBATCH --open-mode=append
# shellcheck disable=SC2317  # It cannot see the calls through patiently.
set -uo pipefail

# srun passes a warning on to the ranks. SIGTERM means that Slurm is ending the job.
step='' warned='' ending=''
trap 'warned=1; [[ -z $step ]] || kill -USR1 "$step" 2>/dev/null' USR1
trap 'ending=1' TERM

say() { printf '%(%F %T)T job.sbatch: %s\n' -1 "$*" >&2; }

# A controller that is busy or restarting gets about ten minutes.
patiently() {
  local try
  for try in {1..40}; do
    "$@" && return
    sleep "$((try < 15 ? try : 15))"
  done
  return 1
}

# The job's facts come from the controller, since a job that another one submitted inherits that
# one's variables. squeue would apply the user's filters.
facts=''
read_facts() { facts=$(scontrol --all --oneliner show job "$SLURM_JOB_ID" | grep "^JobId=$SLURM_JOB_ID "); }
fact() { [[ $facts =~ \ $1=([^ ]*) ]] && echo "${BASH_REMATCH[1]}"; }

: "${SLURM_JOB_ID:?run this with sbatch}"
patiently read_facts
restarts=$(fact Restarts) || restarts=${SLURM_RESTART_COUNT:-0}
threads=$(fact CPUs/Task) || threads=${SLURM_CPUS_PER_TASK:-1}
export SLURM_CPUS_PER_TASK=$threads

# Slurm runs a copy of the script. Under --export, the site's settings have not come along.
[[ $facts =~ \ Command=(/.*)/[a-z]+\.sbatch ]] && folder=${BASH_REMATCH[1]} || folder=slurm
folder=${TESSARUN_SLURM:-$folder}
if [[ -z ${TESSARUN_SLURM:-} && ${SLURM_EXPORT_ENV:-ALL} != ALL* && -f $folder/site.sh ]]; then
  set +u
  # shellcheck source=slurm/site.sh
  source "$folder/site.sh"
  set -u
fi
export SLURM_EXPORT_ENV=ALL
# On fewer nodes than TreeWidth, Slurm's tree fence waits for no other node, and MPI_Init can crash.
export SLURM_PMIX_FENCE=${SLURM_PMIX_FENCE:-ring}

most_restarts=${TESSARUN_MAX_RESTARTS:-100}
most_losses_in_a_row=3
arguments=("$@")
# A job keeps its id when it is requeued, and each task of an array has its own.
name=${TESSARUN_CHECKPOINTS:-$PWD}/tessarun-${SLURM_CLUSTER_NAME:-slurm}-$SLURM_JOB_ID
export TESSARUN_CHECKPOINT=$name.ckpt TESSARUN_STATUS_FILE=$name.status TESSARUN_REQUEUES=1

# Slurm kills what is left of a job once its script has gone, and the ranks may still be saving.
leave() {
  while [[ -n $step ]] && kill -0 "$step" 2>/dev/null; do wait "$step"; done
  [[ $status == streaming && $1 == 0 ]] || rm -f "$name.status"
  exit "$1"
}

give_up() {
  rm -f "$name.losses"
  if [[ -e $name.ckpt || -e $name.ckpt.lock ]]; then
    local again=(sbatch --chdir "$PWD" -N "$(fact NumNodes)" -n "${SLURM_NTASKS:-$(fact NumTasks)}" -c "$threads")
    again+=(-p "$(fact Partition)" -t "$(fact TimeLimit)" "$folder/job.sbatch" --checkpoint "$name.ckpt")
    say "$1; to continue, run:$(printf ' %q' "${again[@]}" "${arguments[@]}")"
  else
    say "$1"
  fi
  leave "$((code == 0 ? 1 : code))"
}

has_restarted() { (($(fact Restarts || echo 0) > restarts)); }

# scontrol would also bring back a job that is being cancelled, and takes the id of an array's last
# task for the whole array. A request that timed out may still have been carried out.
try_to_requeue() {
  read_facts || return
  has_restarted && return
  [[ $(fact JobState) =~ RUNNING|SIGNALING|SUSPENDED|STOPPED|RESIZING || $(fact Reason) == TimeLimit ]] ||
    give_up "the job was ended"
  [[ $(fact Requeue) != 0 ]] || give_up "Slurm does not requeue this job"
  local job=$SLURM_JOB_ID
  ! fact ArrayTaskId >/dev/null || job=$(fact ArrayJobId)_$(fact ArrayTaskId)
  say "$1; requeueing, for restart $((restarts + 1)) of at most $most_restarts"
  scontrol requeue "$job"
}

requeue() {
  ((restarts < most_restarts)) || give_up "$1, and all $most_restarts restarts are used up"
  patiently try_to_requeue "$1" || give_up "Slurm does not answer"
  leave 0
}

requeue_after_loss() {
  echo >>"$name.losses"
  (($(wc -l <"$name.losses") <= most_losses_in_a_row)) || give_up "$1 in each of the last runs"
  requeue "$1"
}

run_step() {
  rm -f "$name.status"
  # From Slurm 22.05, srun does not inherit sbatch's --cpus-per-task.
  srun --mpi="${TESSARUN_MPI:-pmix}" --kill-on-bad-exit --export=ALL --cpus-per-task="$threads" \
    "${TESSARUN:-tessarun}" "$@" <&0 &
  step=$!
  # A signal cuts a wait short.
  while [[ -z $ending ]]; do
    wait "$step"
    code=$?
    kill -0 "$step" 2>/dev/null || break
  done
  status=$(cat "$name.status" 2>/dev/null)
}

code=1
status=$(cat "$name.status" 2>/dev/null)
[[ $status != streaming ]] || give_up "Slurm has restarted the job, but its stream cannot be begun again"

# A command that has run before and now says nothing has failed to launch. Slurm can do that to the
# first step after a requeue, so it gets more tries.
status=''
for _ in 1 2 3; do
  [[ -z $warned$ending ]] || break
  run_step "$@"
  if [[ -n $status ]] || ((restarts == 0)); then break; fi
done

case $status in
  complete)
    rm -f "$name.ckpt" "$name.losses"
    leave 0
    ;;
  bad-input) code=2 ;;
  time-limit | memory-limit) code=75 ;;
  failure) ;;
  *)
    [[ $status != signal && $status != warning ]] || code=75
    patiently read_facts
    has_restarted && leave 0
    [[ $status != streaming ]] || give_up "it stopped, and a stream cannot be resumed"
    # Before the program can catch it, a warning kills it.
    if [[ $status == warning || (-z $status && (-n $warned || $code == 138)) ]]; then
      rm -f "$name.losses"
      requeue "the time is nearly up"
    fi
    [[ $(fact PreemptTime) != [0-9]* ]] || requeue "the job is being preempted"
    [[ $(fact Reason) != TimeLimit ]] || requeue_after_loss "the time ran out"
    [[ -z $ending ]] || give_up "the job was ended"
    if [[ $status == running ]] || { [[ -z $status ]] && ((restarts > 0 || code > 128)); }; then
      requeue_after_loss "a rank was lost"
    fi
    ;;
esac
give_up "it stopped (${status:-before it began})"

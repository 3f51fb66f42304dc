#!/usr/bin/env bash
# cluster.sh FOLDER
# A real Slurm of four nodes, n1 to n4, with the controller on `head`. Run it as the first process of
# fresh pid, mount, network and UTS namespaces: it has no route out, and ends with that process.
set -euo pipefail
cd "$1"
nodes=(n1 n2 n3 n4)

make_network() {
  mount -t tmpfs tmpfs /run
  mount -t tmpfs tmpfs /dev/shm
  hostname head
  ip -batch - <<<"link set lo up
    link add switch up type bridge
    address add 10.44.0.100/24 dev switch"
  printf '%s\n' "127.0.0.1 localhost" "10.44.0.100 head" >hosts
  for node in "${nodes[@]}"; do
    echo "10.44.0.${node#n} $node" >>hosts
    ip netns add "$node"
    ip link add "to-$node" master switch up type veth peer name eth0 netns "$node"
    ip -netns "$node" -batch - <<<"link set lo up
      link set eth0 up
      address add 10.44.0.${node#n}/24 dev eth0"
  done
  mount --bind hosts /etc/hosts
}

# Takes ssh's arguments. On a node, the folder `private` is empty.
make_remote_shell() {
  mkdir -p private
  cat >remote <<END
#!/bin/sh
node=\$1
shift
exec nsenter --net="/run/netns/\$node" unshare --uts --mount \\
  sh -c "hostname \$node && mount -t tmpfs tmpfs '$PWD/private' && \$*"
END
  chmod +x remote
}

start_slurm() {
  mkdir -p state /run/munge
  cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=head
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmctldLogFile=$PWD/state/head.log
SlurmdLogFile=$PWD/state/%n.log
SlurmdPidFile=/run/%n.pid
SlurmdSpoolDir=$PWD/state/%n
# PMIx fails if nodes share this folder.
TmpFS=$PWD/state/%n/tmp
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
KillWait=3
NodeName=n[1-4] CPUs=4 RealMemory=1000
PartitionName=all Nodes=ALL Default=YES
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
PartitionName=grace Nodes=ALL GraceTime=30
PartitionName=urgent Nodes=ALL PriorityTier=10 PreemptMode=OFF
END
  mungekey --create --keyfile /run/munge/key
  munged --force --key-file /run/munge/key --log-file /run/munge/log --seed-file /run/munge/seed
  export SLURM_CONF=$PWD/slurm.conf
  slurmctld
  for node in "${nodes[@]}"; do
    mkdir -p "state/$node/tmp"
    ./remote "$node" slurmd -N "$node"
  done
  until [[ $(sinfo --noheader --states idle --format %D) == "${#nodes[@]}" ]]; do sleep 0.1; done
}

make_network
make_remote_shell
start_slurm
touch ready
sleep 600

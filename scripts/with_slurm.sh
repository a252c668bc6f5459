#!/usr/bin/env bash
# Runs a command beside a Slurm cluster of one node, which listens on loopback only and ends with the command.
set -euo pipefail
PATH="$PATH:/usr/sbin"

for program in munged mungekey slurmctld slurmd sbatch; do
    if ! command -v "$program" >/dev/null; then
        echo "Error: $program is missing. On Debian: apt-get install slurmctld slurmd slurm-client munge" >&2
        exit 2
    fi
done

folder="$(mktemp -d)"
chmod 755 "$folder"  # munged refuses a socket that its clients could not reach
daemons=()
stop() {
    if [ ${#daemons[@]} = 3 ]; then
        timeout 10 scancel --user "$(id -un)" 2>/dev/null || true
        for _ in $(seq 20); do [ -z "$(timeout 2 squeue --noheader 2>/dev/null)" ] && break; sleep 0.5; done
    fi
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$folder"
}
trap stop EXIT

read -r controller_port node_port < <(python3 -c '
import socket
both = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(own.getsockname()[1] for own in both))')

export SLURM_CONF="$folder/slurm.conf"
mkdir "$folder/state" "$folder/spool"
cat > "$SLURM_CONF" <<CONF
ClusterName=pellucid
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=43200
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=$(awk '/MemTotal/ { print int($2 / 1024) }' /proc/meminfo)
PartitionName=local Nodes=localhost Default=YES State=UP
CONF

# Snakemake's plugin clears SLURM_CONF from a job's environment, and the job's srun would then look for another cluster.
mkdir "$folder/bin"
printf '#!/usr/bin/env bash\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v srun)" > "$folder/bin/srun"
chmod +x "$folder/bin/srun"
PATH="$folder/bin:$PATH"

mungekey --create --keyfile "$folder/munge.key"
munged --foreground --key-file "$folder/munge.key" --socket "$folder/munge.socket" \
    --pid-file "$folder/munged.pid" --seed-file "$folder/munge.seed" >"$folder/munged.log" 2>&1 &
daemons+=($!)
for _ in $(seq 50); do [ -S "$folder/munge.socket" ] && break; sleep 0.1; done
slurmctld -D >"$folder/slurmctld.log" 2>&1 &
daemons+=($!)
slurmd -D -N localhost >"$folder/slurmd.log" 2>&1 &
daemons+=($!)

ready() { [ "$(timeout 2 sinfo --noheader --format %t 2>/dev/null)" = idle ]; }
for _ in $(seq 30); do ready && break; sleep 1; done
if ! ready; then
    echo "Error: Slurm did not start. Its logs end:" >&2
    tail -n 5 "$folder"/*.log >&2
    exit 2
fi

"$@"

# snakemake --profile profiles/slurm
# Each rule declares its threads, memory, time and GPUs. docs/cluster.md says how to change them.
executor: slurm
jobs: 50
# A job that ran out of time or memory gets more, and goes on from its checkpoint.
retries: 2
keep-going: true
# A shared file system can be slow to show another node's files.
latency-wait: 60
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition

# Snakemake reads this profile by itself.

# Judge inputs by content, however large: `dvc pull` and `git checkout` change every file's time.
max-checksum-file-size: 100GB
# After a kill, the same command carries on. The Snakefile takes a lock that the kernel releases.
rerun-incomplete: true
nolock: true
# A job that fails, such as a download, stops only what needs it.
keep-going: true
# Repeat a failed job's message at the end, where it is seen.
show-failed-logs: true
scheduler: greedy

# snakemake --profile workflow/profiles/slurm --config shards=8
executor: slurm
jobs: 100
max-threads: 8
latency-wait: 60
retries: 2 # memory and run time grow with each attempt
keep-going: true

default-resources:
  mem_mb: 2000
  runtime: 60
  # slurm_account: my_lab
  # slurm_partition: short

# Steps of seconds are not worth a place in the queue each.
groups:
  expression: reading
  gold: reading
  metrics: results
  network: results
  report: results
group-components:
  results: 3

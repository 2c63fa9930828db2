# From the repository's root: snakemake --cores 2 --configfile docs/examples/r_ppcor/config.yaml --sdm conda
datasets:
  with_r: {source: demo, gold_complete: true}

methods: [ppcor, grnboost2]
parameters:
  ppcor: {shrinkage: 0} # as in R, so that the two can be compared

custom:
  r_ppcor:
    command: [Rscript, ppcor.R]
    files: [docs/examples/r_ppcor/ppcor.R]
    conda: docs/examples/r_ppcor/environment.yaml
    signed: true

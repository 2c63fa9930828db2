# The paper's real data sets. `snakemake paper` needs no config; with this one, each also gets a report in which
# the paper's models have their published settings.
protocol: paper
models: [context, naive_bayes, logistic, adaboost, average_rank]

datasets:
  bsubtilis: {source: bsubtilis, effort: full}
  arabidopsis: {source: arabidopsis, effort: full}
  mesc: {source: mesc, effort: full}
  hesc_small: {source: hesc_small, effort: full}

  # With BEELINE's full hESC files, Figures 2 and 3 use these in place of hesc_small:
  # hesc:
  #   expression: BEELINE-data/hESC/ExpressionData.csv
  #   time: BEELINE-data/hESC/PseudoTime.csv
  #   tfs: BEELINE-data/human-tfs.csv
  #   gold: BEELINE-data/hESC-ChIP-seq-network.csv
  #   variable_genes: 500
  #   effort: full

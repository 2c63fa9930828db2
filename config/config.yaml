# The demo. For your own data, copy this file and pass it with --configfile; config/README.md lists every setting.
datasets:
  demo:
    source: demo
    gold_complete: true

  # mine:
  #   expression: data/expression.csv
  #   tfs: data/tfs.txt
  #   time: data/samples.tsv
  #   gold: data/known_edges.csv

# parameters:
#   genie3: {n_trees: 500}

# Snakemake reads this by itself; the link `profiles` at the repository's root lets it find it from there.
rerun-incomplete: true
scheduler: greedy

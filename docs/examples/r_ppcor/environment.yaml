channels:
  - conda-forge
dependencies:
  - r-base=4.5
  - r-ppcor=1.1

# BEELINE's published images, as data. ensinfer.engines.beeline writes the inputs, fills in the command and reads
# the output. In a command, {work} is the mounted folder, {genes} and {samples} are counts, and the rest are the
# image's parameters. `native` names the parameter of our own method that each corresponds to.
#
# What an image needs: a command starts in the mounted folder, the one place where the calling user can write, unless
# `directory` says otherwise. With `as_root` it runs as root, with root's home and a throwaway writable layer.

genie3:
  image: grnbeeline/arboreto:base
  inputs: [{file: in.tsv, holds: expression, genes_in_rows: false}]
  command: python /runArboreto.py --algo=GENIE3 --inFile={work}/in.tsv --outFile={work}/out.txt
  output: {file: out.txt, columns: [TF, target, importance]}

grnboost2:
  image: grnbeeline/arboreto:base
  inputs: [{file: in.tsv, holds: expression, genes_in_rows: false}]
  command: python /runArboreto.py --algo=GRNBoost2 --inFile={work}/in.tsv --outFile={work}/out.txt
  output: {file: out.txt, columns: [TF, target, importance]}

pidc:
  image: grnbeeline/pidc:base
  as_root: true # its packages are in /root/.julia
  inputs: [{file: in.tsv, holds: expression}]
  command: julia /runPIDC.jl {work}/in.tsv {work}/out.txt
  output: {file: out.txt, columns: [0, 1, 2]}

ppcor:
  image: grnbeeline/ppcor:base
  inputs: [{file: in.csv, holds: expression}]
  command: Rscript /runPPCOR.R {work}/in.csv {work}/out.txt
  output: {file: out.txt, columns: [Gene1, Gene2, corVal], signed: true}

leap:
  image: grnbeeline/leap:base
  per_trajectory: true
  inputs: [{file: in.csv, holds: expression, corner: GENES}]
  command: Rscript /runLeap.R {work}/in.csv {maxLag} {work}/out.txt
  parameters: {maxLag: "0.33"}
  native: {maxLag: max_lag}
  output: {file: out.txt, columns: [Gene1, Gene2, Score], signed: true}

grnvbem:
  image: grnbeeline/grnvbem:base
  directory: /VBEM
  per_trajectory: true
  inputs: [{file: in.csv, holds: expression, corner: GENES}]
  command: ./GRNVBEM {work}/in.csv {work}/out.txt
  output: {file: out.txt, columns: [Parent, Child, Probability]}

scode:
  image: grnbeeline/scode:base
  directory: /SCODE
  per_trajectory: true
  inputs:
    - {file: in.tsv, holds: expression, header: false, row_names: false}
    - {file: time.tsv, holds: time, header: false}
  command: mkdir {work}/out && ruby run_R.rb {work}/in.tsv {work}/time.tsv {work}/out {genes} {z} {samples} {nIter} {nRep}
  parameters: {z: "10", nIter: "1000", nRep: "6"}
  native: {z: dimensions, nIter: iterations, nRep: restarts}
  output: {file: out/meanA.txt, signed: true} # a matrix whose rows are targets

sincerities:
  image: grnbeeline/sincerities:base
  directory: /SINCERITIES
  as_root: true # as in BEELINE: root unpacked its code, which others may not be able to read
  per_trajectory: true
  inputs: [{file: in.csv, holds: expression, genes_in_rows: false, row_names: false, time_bins: nBins}]
  command: Rscript MAIN.R {work}/in.csv {work}/out.txt
  parameters: {nBins: "10"}
  native: {nBins: bins}
  output: {file: out.txt, delimiter: ",", columns: [TargetGENES, SourceGENES, Interaction]} # sic

grisli:
  image: grnbeeline/grisli:base
  directory: /runGRISLI
  as_root: true # its solver is in /root/.mcrCache9.6
  per_trajectory: true
  inputs:
    - {file: ExpressionData.tsv, holds: expression, header: false, row_names: false}
    - {file: PseudoTime.tsv, holds: time, header: false, row_names: false}
  command: ./GRISLI {work}/ {work}/out.txt {L} {R} {alphaMin}
  parameters: {L: "10", R: "3000", alphaMin: "0.0"}
  native: {L: path_length, R: resamples, alphaMin: min_weight}
  output: {file: out.txt, delimiter: ",", ranks: true} # a matrix whose rows are targets

scribe:
  image: grnbeeline/scribe:base
  per_trajectory: true
  inputs:
    - {file: in.csv, holds: expression}
    - {file: cells.csv, holds: time}
    - {file: genes.csv, holds: genes}
  command: >-
    Rscript /runScribe.R -e {work}/in.csv -c {work}/cells.csv -g {work}/genes.csv -o {work}/ -d {delay}
    -l {lowerDetectionLimit} -m {method} -x {expressionFamily} --outFile out.txt -i
  parameters: {delay: "5", lowerDetectionLimit: "0", method: ucRDI, expressionFamily: uninormal}
  output: {file: out.txt, delimiter: " ", columns: [0, 1, 2]}

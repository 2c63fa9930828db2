usage:
  mandatory-flags:
    desc: Install the ensinfer package from this repository into Snakemake's environment first.
    flags: ""
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true

"""Each stage as one function of typed values. The workflow's jobs, the Python API and `stack` all call these."""

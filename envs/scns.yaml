# Written by scripts/generate.py.
channels:
- conda-forge
dependencies:
- python=3.12
- numpy=2.4.6
- pydantic=2.14.1
- threadpoolctl=3.7.0
- typer=0.27.3
- scipy=1.17.1

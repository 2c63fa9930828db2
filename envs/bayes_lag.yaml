# Written by scripts/generate.py.
channels:
- conda-forge
dependencies:
- python=3.14
- numpy=2.4.6
- pydantic=2.13.5
- threadpoolctl=3.7.0
- typer=0.27.3
- numba=0.65.1

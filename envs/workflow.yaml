# Written by scripts/generate.py.
channels:
- conda-forge
dependencies:
- python=3.14
- numpy=2.4.6
- pydantic=2.13.5
- threadpoolctl=3.7.0
- typer=0.27.3
- anndata=0.13.4
- biopython=1.88
- jinja2=3.1.6
- matplotlib-base=3.11.2
- numba=0.65.1
- openpyxl=3.1.5
- pandas=3.0.6
- pooch=1.9.0
- py-xgboost=3.4.2=cpu*
- pyarrow=24.0.0
- scikit-learn=1.9.0
- scipy=1.18.1
- pip
- pip:
  - pyfaidx==0.9.5
  - pyjaspar==4.0.0

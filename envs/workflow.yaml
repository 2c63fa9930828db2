# Written by scripts/generate.py.
channels:
- conda-forge
dependencies:
- python=3.12
- numpy=2.4.6
- pydantic=2.14.1
- threadpoolctl=3.7.0
- typer=0.27.3
- anndata=0.13.4
- biopython=1.88
- jinja2=3.1.6
- matplotlib-base=3.11.2
- numba=0.68.0
- openpyxl=3.1.5
- pandas=3.0.6
- pooch=1.9.0
- py-xgboost=3.2.0=cpu*
- pyarrow=25.0.0
- scikit-learn=1.9.1
- scipy=1.17.1
- pip
- pip:
  - pyfaidx==0.9.5
  - pyjaspar==4.0.0

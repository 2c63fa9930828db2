name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version-file: .python-version}
      - run: bash .ci/run

  containers:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix: # one image a job, as several are many gigabytes
        image: [own, genie3, grnboost2, pidc, ppcor, leap, grnvbem, scode, sincerities, grisli, scribe]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version-file: .python-version}
      - run: python3 scripts/start.py install
      - run: .venv/bin/pytest -m deployment "tests/deployment/test_real_containers.py::test_docker[${{ matrix.image }}]"

# The parity tests and the wheels, on each system. docs/installing.md says what has been run.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  parity:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: r-lib/actions/setup-r@v2
        with:
          use-public-rspm: true
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install the R package
        run: |
          Rscript -e 'install.packages(c("neuralnet", "Deriv", "generics", "jsonlite", "testthat", "withr", "tibble", "data.table"))'
          R CMD INSTALL rpkg
      - name: Hold it against neuralnet
        run: |
          Rscript -e 'stopifnot(neuralnetc::check_bytes())'
          Rscript -e 'testthat::test_local("rpkg", filter = "parity", load_package = "installed")'
      - name: Install the Python package
        env:
          RPY2_CFFI_MODE: ABI
        run: python -m pip install --editable ".[r]" pytest
      - name: Hold both against neuralnet on random calls
        run: python -m pytest tests/parity/test_random_calls.py tests/parity/test_passes.py

  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install cibuildwheel && python -m cibuildwheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: wheelhouse/*.whl

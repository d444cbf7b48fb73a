# The oldest Python, R and libraries that pyproject.toml and DESCRIPTION declare.
name: neuralnet-py-oldest
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - libblas=*=*openblas
  - r-base=4.1
  - r-deriv
  - r-generics
  - r-jsonlite
  - r-mass
  - r-testthat
  - r-caret
  - r-parsnip
  - r-future
  - r-tibble
  - r-data.table
  - r-bit64
  - r-haven
  - r-rocr
  - r-nnet
  - r-mlbench
  - r-modeldata
  - uv
  - pytest
  - pytest-xdist
  - hypothesis

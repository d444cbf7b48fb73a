# The optional peers of the benchmark. They have an environment to themselves, since PyTorch brings
# its own BLAS, and conda-forge builds RSNNS and neuralnet for different versions of R.
# FANN is not on conda-forge: install the system's (libfann2 on Debian and Ubuntu).
name: neuralnet-py-peers
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - numpy
  - jax
  - jaxlib=*=cpu*
  - pytorch-cpu
  - r-rsnns

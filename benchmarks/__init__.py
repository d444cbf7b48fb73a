"""Times the product beside neuralnet and other peers. See `python -m benchmarks --help`."""

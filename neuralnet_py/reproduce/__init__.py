"""The experiments of the two papers, which `neuralnet-py reproduce` runs."""

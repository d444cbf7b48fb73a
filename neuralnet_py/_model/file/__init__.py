"""The JSON model file that R and Python share, as docs/model-file.md specifies it."""

FORMAT = "neuralnet-model"
VERSION = 1
MAX_DEPTH = 100

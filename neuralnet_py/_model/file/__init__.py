"""The JSON model file that R and Python share, as docs/model-file.md specifies it."""

"""Export to ONNX, as docs/onnx.md describes it. Importing a module here needs the extra."""

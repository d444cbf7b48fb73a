"""Lets `python -m neuralnet_py` stand for the `neuralnet-py` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())

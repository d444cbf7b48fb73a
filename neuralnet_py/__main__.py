"""Lets `python -m neuralnet_py` stand for the `neuralnet-py` command."""

from .cli import main

raise SystemExit(main())

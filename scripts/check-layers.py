"""Fails if a file of the core includes one from a layer that it may not use."""

import re
import sys
from pathlib import Path

CORE = Path(__file__).resolve().parent.parent / "csrc"
MAY_USE = {
    "support": {"support"},
    "model": {"support", "model"},
    "optimise": {"support", "optimise"},  # it knows nothing of networks
    "evaluate": {"support", "model", "optimise", "evaluate"},
    "train": {"support", "model", "optimise", "evaluate", "train"},
}

faults = []
for file in sorted(CORE.glob("*/**/*.[ch]")):
    layer = file.relative_to(CORE).parts[0]
    for name in re.findall(r'^#include "(.+)"', file.read_text(encoding="utf-8"), re.MULTILINE):
        used = (file.parent / name).resolve().relative_to(CORE).parts[0]
        if used != "neuralnet_core.h" and used not in MAY_USE[layer]:
            faults.append(f"{file.relative_to(CORE.parent)}: {layer} may not include {name}")
sys.exit("\n".join(faults) or None)

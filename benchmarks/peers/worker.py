"""Runs in the peers' environment: reads a pickled task, and writes the named peer's result."""

import importlib
import os
import pickle
import sys

if __name__ == "__main__":
    # XLA sizes its thread pools by the cores that it may use, whatever its flags say.
    if sys.platform == "linux":
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    peer = importlib.import_module(f"{__package__}.{sys.argv[1]}")
    pickle.dump(peer.train(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)

"""Times a step of Rprop in other libraries, each in its own process and on one thread.

`python -m benchmarks.peers` checks that each of them trains.
"""

import os
import pickle
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from .task import Task, Trained

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / ".env" / "peers" / "bin"
PEERS = {"JAX": "with_jax", "PyTorch": "with_torch", "FANN": "with_fann", "RSNNS": "with_rsnns"}
ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    # XLA leaves AVX-512 unused unless asked, and is faster with it.
    "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false --xla_cpu_prefer_vector_width=512",
}


class PeerError(RuntimeError):
    """A peer is not installed, failed, or did not lower the error."""


@dataclass(frozen=True)
class Timing:
    seconds_per_step: float
    compile_seconds: float
    start_error: float
    final_error: float


def time_peer(
    peer: str,
    x: ArrayLike,
    y: ArrayLike,
    sizes: Sequence[int],
    linear_output: bool,
    start: ArrayLike,
    steps: int,
) -> Timing:
    """Train logistic units on the summed squared error for `steps` steps, as a median of runs.

    `sizes` lists inputs, hidden layers and outputs, and `start` is in neuralnet's order.
    """
    if not PROGRAMS.is_dir():
        raise PeerError("the peers are not installed: `make bench-peers` builds their environment")
    task = Task(
        np.ascontiguousarray(x, dtype=float).reshape(-1, sizes[0]),
        np.ascontiguousarray(y, dtype=float).reshape(-1, sizes[-1]),
        tuple(sizes),
        linear_output,
        np.asarray(start, dtype=float),
        steps,
    )
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("R_")}
    worker = subprocess.run(
        [PROGRAMS / "python", "-m", f"{__name__}.worker", PEERS[peer]],
        input=pickle.dumps(task),
        capture_output=True,
        env=inherited
        | ENVIRONMENT
        | {
            "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT),
        },
        check=False,
    )
    if worker.returncode:
        raise PeerError(f"{peer} failed:\n{worker.stderr.decode(errors='replace')}")
    trained: Trained = pickle.loads(worker.stdout)
    start_error, final_error = task.error(task.start), task.error(trained.weights)
    if not final_error < start_error:
        raise PeerError(f"{peer} did not train: the error went from {start_error} to {final_error}")
    return Timing(trained.seconds / steps, trained.compile_seconds, start_error, final_error)

"""A step of other libraries' Rprop, beside the whole call of ours."""

from collections.abc import Sequence
from statistics import geometric_mean

from neuralnet_py import train

from .contest import Result
from .peers import PEERS, time_peer
from .table import Table, duration, mean_and_worst, times
from .workloads import Workload

# The slow peers take fewer steps, which does not change their time a step.
SHARE_OF_STEPS = {"JAX": 1, "PyTorch": 0.1, "FANN": 0.3, "RSNNS": 0.1}


def run_peers(workloads: Sequence[Workload], ours: dict[str, Result]) -> None:
    columns = [f"{peer:20}" for peer in PEERS]
    table = Table(
        "How many times longer a step takes in each peer", "Workload", *columns, "JAX compiling"
    )
    ratios: dict[str, list[float]] = {peer: [] for peer in PEERS}
    compiling = []
    for workload in workloads:
        result = ours[workload.name]
        our_step = max(result.r, result.python or 0) / result.steps
        untrained = train(workload.x, workload.y, workload.hidden, stepmax=1, seed=1)
        for peer in PEERS:
            timing = time_peer(
                peer,
                workload.x,
                workload.y,
                workload.sizes,
                workload.linear_output,
                untrained.runs[0].flat_startweights,
                max(10, int(SHARE_OF_STEPS[peer] * result.steps)),
            )
            ratios[peer].append(timing.seconds_per_step / our_step)
            if peer == "JAX":
                compiling.append(timing.compile_seconds)
        table.row(
            workload.name, *(times(ratios[peer][-1]) for peer in PEERS), duration(compiling[-1])
        )
    table.row(
        "geometric mean", *map(mean_and_worst, ratios.values()), duration(geometric_mean(compiling))
    )

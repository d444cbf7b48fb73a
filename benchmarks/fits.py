"""Whole fits beside neuralnet: one table a scenario, one row a workload."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean, median

from threadpoolctl import threadpool_limits

from neuralnet_py import algorithms, kernels

from .contest import (
    ROUNDS,
    Call,
    Result,
    cost_of_exact_pass,
    fit_in_python,
    fit_in_r,
    r,
    race,
    timed,
)
from .run_length import lengthened
from .table import Table, duration, mean_and_worst, times
from .workloads import Workload

NEURALNETS = ("rprop+", "rprop-", "sag", "slr", "backprop")


@dataclass(frozen=True)
class Scenario:
    title: str
    arguments: Call = field(default_factory=dict)
    one_thread: bool = True
    fewest_steps: int = 100  # a repetition
    with_exact_pass: bool = False

    def suits(self, workload: Workload) -> bool:
        return not (self.arguments.get("err_fct") == "ce" and workload.linear_output)

    def call(self, workload: Workload) -> Call:
        call = workload.call() | self.arguments | ({"threads": 1} if self.one_thread else {})
        if call.get("algorithm") == "backprop":
            # Small enough to be stable, whatever the rows and the scale of the targets.
            call["learningrate"] = 0.05 / len(workload.x) / max(1, abs(workload.y).max()) ** 2
        if call.get("act_fct") == "custom":
            call["act_fct"] = r("custom_activation")
        return call


SCENARIOS = {
    "rprop+": Scenario("rprop+, one thread"),
    "rprop-": Scenario("rprop-, one thread", {"algorithm": "rprop-"}),
    "threads": Scenario("rprop+, default threads", one_thread=False),
    "rep": Scenario("rprop+, rep = 10, default threads", {"rep": 10}, one_thread=False),
    "sag": Scenario("sag, one thread", {"algorithm": "sag"}),
    "slr": Scenario("slr, one thread", {"algorithm": "slr"}),
    "backprop": Scenario("backprop, one thread", {"algorithm": "backprop"}),
    "tanh": Scenario("rprop+ with tanh, one thread", {"act_fct": "tanh"}),
    "ce": Scenario("rprop+ with ce, one thread", {"err_fct": "ce"}),
    "custom": Scenario("rprop+ with an R activation, one thread", {"act_fct": "custom"}),
}
if "avx2" in kernels()[1:]:
    SCENARIOS["avx2"] = Scenario("rprop+ on AVX2, one thread", {"control": {"kernel": "avx2"}})
OTHER_SHAPES = Scenario("Other shapes: rprop+, one thread")
HARD_SHAPES = Scenario("Hard shapes: rprop+, one thread", fewest_steps=30, with_exact_pass=True)


def run_scenario(
    scenario: Scenario, workloads: Sequence[Workload], peak: float
) -> dict[str, Result]:
    table = Table(
        scenario.title,
        "Workload",
        "Rows",
        "Net        ",
        "Steps",
        "neuralnet a step",
        "Ours a step",
        "From R",
        "From Python",
        "Fell back",
        "GFLOP/s",
        "Of one core's peak",
        *['pass = "exact" takes'] * scenario.with_exact_pass,
    )
    in_python = scenario.arguments.get("act_fct") != "custom"
    results = {}
    with threadpool_limits(1 if scenario.one_thread else None):
        for workload in filter(scenario.suits, workloads):
            call, calls = lengthened(scenario.call(workload), scenario.fewest_steps)
            result = results[workload.name] = race(call, calls, in_python)
            rate = workload.flops_a_step * result.steps / result.r / 1e9
            exact = [times(cost_of_exact_pass(call, calls))] if scenario.with_exact_pass else []
            table.row(
                workload.name,
                len(workload.x),
                workload.net,
                result.steps,
                duration(result.neuralnet / result.steps),
                duration(result.r / result.steps),
                times(result.neuralnet / result.r),
                times(result.python and result.neuralnet / result.python),
                f"{result.fallbacks / result.steps:.2%}",
                f"{rate:.1f}",
                f"{rate / peak:.0%}",
                *exact,
            )
    table.row("geometric mean", *[""] * 5, *_means(results))
    return results


def summarise(scenarios: dict[str, dict[str, Result]]) -> None:
    table = Table("Summary", f"{'Fit':40}", f"{'From R':20}", f"{'From Python':20}")
    for title, results in scenarios.items():
        table.row(title, *_means(results))


def _means(results: dict[str, Result]) -> tuple[str, str]:
    from_r = [result.neuralnet / result.r for result in results.values()]
    from_python = [result.neuralnet / result.python for result in results.values() if result.python]
    return mean_and_worst(from_r), mean_and_worst(from_python)


def compare_with_defaults(results: dict[str, Result], defaults: dict[str, Result]) -> None:
    ratios = [
        (it.r / it.steps) / (defaults[name].r / defaults[name].steps)
        for name, it in results.items()
    ]
    mean, most = times(geometric_mean(ratios)), times(max(ratios))
    print(f"\nA step takes {mean} the defaults' time, and at most {most}.")


def run_new_rules(workloads: Sequence[Workload], defaults: dict[str, Result]) -> None:
    """neuralnet lacks these, so a step of each is set against a step of its rprop+."""
    table = Table(
        "The new rules, a step, one thread", "Algorithm", f"{'From R':20}", f"{'From Python':20}"
    )
    for algorithm in (name for name in algorithms() if name not in NEURALNETS):
        from_r, from_python = [], []
        for workload in workloads:
            default = defaults[workload.name]
            call = workload.call() | {
                "algorithm": algorithm,
                "threshold": 0,
                "stepmax": default.steps,
                "threads": 1,
                "seed": 1,
            }
            steps = fit_in_python(call)[0].runs[0].steps
            # Some rules soon diverge or saturate; more starts make up the steps.
            call["rep"] = min(round(default.steps / steps), 200)
            steps = sum(run.steps for run in fit_in_python(call)[0].runs)
            rounds = [
                (fit_in_r("neuralnetc", call)[0], timed(lambda call=call: fit_in_python(call))[0])
                for _ in range(ROUNDS)
            ]
            theirs = default.neuralnet / default.steps * steps
            from_r.append(theirs / median(seconds for seconds, _ in rounds))
            from_python.append(theirs / median(seconds for _, seconds in rounds))
        table.row(algorithm, mean_and_worst(from_r), mean_and_worst(from_python))

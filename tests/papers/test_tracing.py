"""The trace tells what happened, changes nothing, and is bounded."""

import numpy as np
import pytest
from objectives import classification, recording, wavy_bowl, with_rate

from neuralnet_py import ConvergenceWarning, algorithms, minimize, train
from neuralnet_py.reproduce.training import is_accepted

COLUMNS = ["step", "error", "reached_threshold", "slope", "rejections", "shocks", "clamped_pivots"]
pytestmark = pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")


def stalling_run(algorithm="sag", **arguments):
    return train(
        [-1, 1], [-1, 1], 0, algorithm=algorithm, startweights=[0.8, 1.8], **arguments
    ).runs[0]


@pytest.mark.parametrize("algorithm", algorithms())
def test_tracing_changes_no_result(algorithm):
    def result(**arguments):
        (run,) = train(
            *classification(4),
            (4, 2),
            linear_output=False,
            stepmax=500,
            seed=2,
            **with_rate(algorithm),
            **arguments,
        ).runs
        numbers = [run.steps, run.error, run.reached_threshold, *run.flat_weights]
        return run.outcome, np.array(numbers).tobytes()

    untraced = result()
    assert result(trace=True) == untraced
    assert result(trace="weights") == untraced
    assert result(trace=True, control={"trace_rows": 10}) == untraced


@pytest.mark.parametrize("algorithm", algorithms())
def test_each_row_describes_the_point_that_was_evaluated(algorithm):
    objective = wavy_bowl(5, 3)
    noting, points = recording(objective)
    result = minimize(noting, [1, 2, 3], stepmax=20, trace="weights", **with_rate(algorithm))
    errors, gradients = zip(*map(objective, points), strict=True)
    trace = result.trace
    assert list(trace.columns) == [*COLUMNS, "x1", "x2", "x3"]
    assert trace.step.tolist() == list(range(1, len(points) + 1))
    assert trace[["x1", "x2", "x3"]].to_numpy().tolist() == points
    assert trace.error.tolist() == list(errors)
    assert trace.reached_threshold.tolist() == np.abs(gradients).max(axis=1).tolist()

    # After a rejection, the step starts from the last accepted point.
    origins = np.maximum.accumulate(np.where(is_accepted(trace), trace.index, 0))[:-1]
    moves = np.array(points)[1:] - np.array(points)[origins]
    slopes = np.sum(np.array(gradients)[origins] * moves, axis=1)
    np.testing.assert_allclose(trace.slope, [*slopes, np.nan], rtol=1e-6, atol=1e-9)


def test_each_rise_of_the_error_counts_as_a_shock():
    control = {"mri": 1e9}
    trace = (
        train(
            *classification(4),
            3,
            algorithm="shocking",
            control=control,
            stepmax=900,
            seed=1,
            trace=True,
        )
        .runs[0]
        .trace[:-1]
    )
    rises = (trace.error.diff() > 0).cumsum()
    assert rises.max() > 0
    assert trace.shocks.tolist() == rises.tolist()


@pytest.mark.parametrize("rows", [3, 10, 101, 10_000])
def test_a_long_run_keeps_evenly_spaced_rows_and_its_last(rows):
    control = {} if rows == 10_000 else {"trace_rows": rows}
    run = stalling_run(stepmax=300_000, trace="weights", control=control)
    trace = run.trace
    assert rows // 2 <= len(trace) <= rows
    assert (trace.step.iloc[0], trace.step.iloc[-1]) == (1, 300_000)
    assert len(set(np.diff(trace.step[:-1]))) <= 1
    assert trace.iloc[-1, -2:].tolist() == run.flat_weights.tolist()


@pytest.mark.parametrize("algorithm", ["sag", "slr"])
def test_a_stall_shows_in_the_warning_and_in_the_trace(algorithm):
    with pytest.warns(ConvergenceWarning, match=r"stalled.*arcprop.*rprop\+"):
        run = stalling_run(algorithm, stepmax=10_000, trace=True)
    assert run.trace.clamped_pivots.iloc[-1] > run.steps / 2


def test_a_run_that_is_merely_short_has_not_stalled():
    (run,) = train([-1, 1], [-1, 1], 0, algorithm="sag", startweights=[0.8, 0.2], stepmax=5).runs
    assert (run.outcome, run.stalled) == ("stepmax", False)

"""Each rule that neuralnet lacks equals its transcription, exactly and at every step."""

import numpy as np
import pytest
import transcriptions
from objectives import recording, terraces, wavy_bowl

from neuralnet_py import algorithms, minimize

SEEDS = range(40)
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # diverging runs overflow


def draw_case(algorithm, seed):
    generator = np.random.default_rng(seed)

    def pick(*values):
        return values[generator.integers(len(values))]

    size = pick(1, 2, 3, 7, 19)
    is_adaptive = algorithm in ("jacobs", "shocking")
    if is_adaptive:
        rates = {"learningrate": pick(1e-4, 0.003, 0.02)}
    else:
        rates = {
            "learningrate": pick(None, None, 0.02),
            "rate_min": pick(1e-10, 1e-6, 0.01),
            "rate_max": pick(0.05, 0.1, 50),
            "minus": pick(0.5, 0.3),
            "plus": pick(1.2, 1.7),
        }
    settings = transcriptions.Settings(threshold=pick(0.01, 1e-7), stepmax=300, **rates)
    control = {}
    if algorithm.startswith("grprop"):
        control = {"pivot": pick("sag", "slr"), "delta": pick(1e-6, 1e-3, 0.05)}
    if algorithm.startswith("grprop-eq"):
        control["correct"] = pick("always", "needed")
    if is_adaptive:
        control = {
            "theta": pick(0, 0.1, 0.7),
            "kappa": pick(1.1, 1.3),
            "phi": pick(0.5, 0.8),
            "max_rate": pick(0.02, 0.05, 1),
        }
    if algorithm == "shocking":
        control |= {"mri": pick(1, 7, 50), "mrs": pick(0, 1e-4, 0.01)}
    objective = pick(wavy_bowl, wavy_bowl, terraces)(seed, size)
    return objective, generator.normal(size=size).tolist(), settings, control


def run_core(algorithm, objective, start, settings, control, **arguments):
    noting, points = recording(objective)
    result = minimize(
        noting,
        start,
        algorithm,
        threshold=settings.threshold,
        stepmax=settings.stepmax,
        learningrate_limit=(settings.rate_min, settings.rate_max),
        learningrate_factor=(settings.minus, settings.plus),
        learningrate=settings.learningrate,
        control=control,
        **arguments,
    )
    return points, result.x.tolist(), result.outcome


def test_every_rule_that_neuralnet_lacks_is_transcribed():
    neuralnets = {"rprop+", "rprop-", "sag", "slr", "backprop"}
    # Another order of sums rounds L-BFGS differently, so test_lbfgs.py checks it in other ways.
    assert {*transcriptions.RULES, "lbfgs"} == set(algorithms()) - neuralnets


@pytest.mark.parametrize("algorithm", transcriptions.RULES)
def test_the_core_visits_the_points_of_the_transcription(algorithm):
    compared = 0
    for seed in SEEDS:
        case = draw_case(algorithm, seed)
        expected = transcriptions.run(algorithm, *case)
        assert run_core(algorithm, *case) == expected, seed
        compared += len(expected[0])
    assert compared > 1000


@pytest.mark.parametrize("algorithm", transcriptions.RULES)
def test_excluded_weights_are_as_if_absent(algorithm):
    for seed in SEEDS[:10]:
        objective, start, settings, control = draw_case(algorithm, seed)

        # One excluded gradient would be the pivot, and the other would never meet the threshold.
        def padded(point, objective=objective):
            error, gradient = objective(point[1:-1])
            return error, [1e-30, *gradient, 1e30]

        wider = [5.0, *start, -3.0]
        points, result, outcome = transcriptions.run(algorithm, objective, start, settings, control)
        assert run_core(algorithm, padded, wider, settings, control, exclude=[1, len(wider)]) == (
            [[5.0, *point, -3.0] for point in points],
            [5.0, *result, -3.0],
            outcome,
        )

"""Bailey's section 3: the slope along GRprop's direction, on random gradients."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from neuralnet_py import minimize

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
magnitudes = st.floats(0.05, 20)
positive_gradients = st.lists(magnitudes, min_size=1, max_size=12)
gradients = st.lists(magnitudes | magnitudes.map(lambda g: -g), min_size=1, max_size=12)
deltas = st.sampled_from([1e-6, 1e-3, 0.5])
pivots = st.sampled_from(["sag", "slr"])
FIRST_RATE = 0.1


def first_slope(algorithm, gradient, **control):
    """The slope gᵀd of the first step on a plane, from the point reached. The trace must agree."""
    origin = np.zeros(len(gradient))
    result = minimize(
        lambda x: (x @ gradient, gradient),
        origin,
        algorithm,
        stepmax=2,
        control=control,
        trace=True,
    )
    slope = math.fsum(result.x * gradient)
    assert result.trace.slope[0] == near(slope)
    return slope


def near(value):
    return pytest.approx(value, rel=0, abs=1e-11)


@seeded
@given(gradients, deltas, pivots)
def test_equation_1_has_the_slope_of_equation_2(gradient, delta, pivot):
    last = min(gradient, key=abs) if pivot == "sag" else gradient[0]
    if last < 0:
        expected = -2 * sum(FIRST_RATE * g for g in gradient if g > 0) - delta
    else:
        expected = 2 * sum(FIRST_RATE * g for g in gradient if g < 0) + delta
    assert first_slope("grprop", gradient, delta=delta, pivot=pivot) == near(expected)


@seeded
@given(positive_gradients, deltas, pivots)
def test_equation_1_ascends_where_every_gradient_is_positive(gradient, delta, pivot):
    assert first_slope("grprop", gradient, delta=delta, pivot=pivot) == near(delta)


@pytest.mark.parametrize("algorithm", ["grprop-eq3", "grprop-eq4"])
@seeded
@given(gradients, deltas, pivots)
def test_equations_3_and_4_descend_by_delta(algorithm, gradient, delta, pivot):
    assert first_slope(algorithm, gradient, delta=delta, pivot=pivot) == near(-delta)


@pytest.mark.parametrize(("algorithm", "power"), [("grprop-eq3", 1), ("grprop-eq4", 2)])
@seeded
@given(gradients, deltas)
def test_correcting_when_needed_descends_by_delta_or_more(algorithm, power, gradient, delta):
    plain = -sum(FIRST_RATE * abs(g) ** power for g in gradient)
    slope = first_slope(algorithm, gradient, delta=delta, correct="needed")
    assert slope == near(min(plain, -delta))


@pytest.mark.parametrize("algorithm", ["sag", "slr"])
@seeded
@given(gradients)
def test_the_clamp_of_neuralnet_always_descends(algorithm, gradient):
    assert first_slope(algorithm, gradient) < 0

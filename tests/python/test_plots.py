import io

import numpy as np
import pytest
from matplotlib.figure import Figure

from neuralnet_py import neuralnet


@pytest.fixture
def ax():
    figure = Figure()
    yield figure.subplots()
    figure.savefig(io.BytesIO())


def test_the_network_has_a_line_and_a_number_for_each_weight_in_use(untrained, frame, ax):
    data = frame[["y", "a", "b"]].rename(columns={"b": "$x^$"})
    fit = untrained("y ~ .", data, hidden=2, exclude=3)
    assert fit.plot(ax=ax) is ax
    assert len(ax.collections[0].get_segments()) == 8
    expected = {f"{weight:.3g}" for weight in fit.coef() if weight} | {"1", *fit.input_names, "y"}
    assert {text.get_text() for text in ax.texts} == expected


def test_the_trace_has_two_lines_for_each_run(xor, ax):
    fit = neuralnet("y ~ .", xor, 3, rep=2, seed=42, trace=True)
    lines = fit.plot_trace(ax=ax).lines
    assert len(lines) == 4
    assert (lines[2].get_ydata() == fit.runs[1].trace.error).all()


def test_a_missing_trace_says_how_to_get_one(untrained, xor):
    with pytest.raises(ValueError, match="trace=True"):
        untrained("y ~ .", xor).plot_trace()


def test_generalized_weights_are_picked_by_name(untrained, frame, ax):
    fit = untrained("kind ~ a + b", frame, linear_output=False)
    points = fit.plot_generalized_weights("b", "small", ax=ax).collections[0].get_offsets()
    assert (points == np.column_stack([frame.b, fit.generalized_weights()["small", "b"]])).all()

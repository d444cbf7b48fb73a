import io
import itertools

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
    assert sum(len(lines.get_segments()) for lines in ax.collections[:2]) == 8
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


def test_a_lines_colour_is_its_sign_and_its_width_its_size(untrained, frame, ax):
    fit = untrained("y ~ a + b", frame, hidden=0, startweights=[-4, 0.5, 2])
    lines = fit.plot(ax=ax).collections[0]
    red, _, blue, _ = lines.get_colors().T
    assert list(blue > red) == [True, True, False]
    assert (np.diff(lines.get_linewidths()) > 0).all()


@pytest.mark.parametrize(("inputs", "hidden"), [(3, 3), (30, [8, 3]), (200, 2), (4, [5, 4, 3])])
def test_no_text_overlaps_another_or_leaves_the_axes(untrained, ax, inputs, hidden):
    names = [f"{'a_very_long_name_' * (i % 5)}x{i}" for i in range(inputs)]
    data = dict(zip([*names, "y"], np.random.default_rng(1).random((inputs + 1, 9)), strict=True))
    untrained("y ~ .", data, hidden=hidden).plot(ax=ax)
    boxes = [text.get_window_extent().padded(-1) for text in ax.texts]
    assert len(boxes) > min(inputs, 30)
    assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
    assert all(ax.bbox.contains(*box.min) and ax.bbox.contains(*box.max) for box in boxes)


def test_an_output_that_is_no_probability_shows_its_own_slope(untrained, frame, ax):
    fit = untrained("y ~ a + b", frame, hidden=0, startweights=[3, -0.87, 2])
    points = fit.plot_generalized_weights("a", ax=ax).collections[0].get_offsets()
    assert np.allclose(points[:, 1], -0.87)
    assert ax.get_ylabel() == "Slope of the output"

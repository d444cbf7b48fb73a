import numpy as np
import pandas as pd
import pytest

from neuralnet_py import ConvergenceWarning, NotConvergedError, neuralnet, train


@pytest.fixture
def fit(frame):
    return neuralnet("y ~ a + b", frame, (3, 2), seed=1, rep=3)


def test_layers_follow_the_definition(fit, frame):
    layers = fit.predict(frame, all_units=True)
    assert (layers[0] == frame[["a", "b"]].to_numpy()).all()
    for position, weights in enumerate(fit.runs[0].weights):
        sums = weights[0] + layers[position] @ weights[1:]
        expected = sums if position == 2 else 1 / (1 + np.exp(-sums))
        np.testing.assert_allclose(layers[position + 1], expected)


def test_columns_are_matched_by_name(fit, frame):
    expected = fit.runs[0].net_result
    assert (fit.predict(frame[["b", "a"]]) == expected).all()
    assert (fit.predict(frame) == expected).all()
    assert (fit.predict() == expected).all()


def test_one_row_in_any_form(fit, frame):
    a, b = frame.a[0], frame.b[0]
    forms = [[a, b], np.array([a, b]), [[a, b]], {"b": b, "a": a}, [{"b": b, "a": a}]]
    for row in [*forms, frame.iloc[0], frame[:1], frame[["b", "a"]].iloc[0]]:
        assert fit.predict(row).tolist() == fit.predict()[:1].tolist()


def test_one_row_with_labels_and_dates(untrained, frame):
    frame["day"] = pd.date_range("2020-01-01", periods=60)
    fit = untrained("y ~ f + g + flag + scale(day)", frame)
    for row in (frame.iloc[4], frame.iloc[4].to_dict()):
        assert fit.predict(row).tolist() == fit.predict()[4:5].tolist()


def test_a_vector_is_a_column_for_one_predictor(frame):
    fit = neuralnet("y ~ a", frame, seed=1)
    for column in (frame.a, frame.a.to_numpy(), frame.a.tolist()):
        assert (fit.predict(column) == fit.predict()).all()
    for row in (frame.a[0], frame.iloc[0]):
        assert fit.predict(row).tolist() == fit.predict()[:1].tolist()


def test_no_rows(untrained, frame):
    fit = untrained("kind ~ log(a) + f", frame)
    assert fit.predict(frame[:0]).shape == (0, 3)
    assert len(fit.predict(frame[:0], type="class")) == 0


def test_a_gap_gives_nan_in_its_row_alone(untrained, frame):
    fit = untrained("kind ~ a + f + I(b > 0.5)", frame)
    frame.loc[0, "a"] = frame.loc[1, "f"] = frame.loc[2, "b"] = None
    assert np.isnan(fit.predict(frame)).any(axis=1).tolist() == [True] * 3 + [False] * 57
    assert fit.predict(frame, type="class").isna().tolist() == [True] * 3 + [False] * 57
    assert np.isnan(fit.predict(frame[1:2])).all()


def test_levels_are_matched_by_label_and_an_unseen_one_is_named(untrained, frame):
    fit = untrained("y ~ f + g", frame)
    reordered = frame.assign(g=frame.g.cat.reorder_categories(["hi", "lo"]))
    assert (fit.predict(reordered) == fit.predict()).all()
    with pytest.raises(ValueError, match="f has the level 'new' in row 1"):
        fit.predict({"f": ["u", "new"], "g": ["lo", "lo"]})


def test_numbers_match_levels_however_they_are_stored(untrained):
    fit = untrained("y ~ n", {"y": [0, 1], "n": pd.Categorical([100000, 4])})
    assert (fit.predict({"n": [1e5, 4.0]}) == fit.predict()).all()


def test_text_is_not_taken_for_numbers(fit):
    with pytest.raises(TypeError, match=r"'a'.* holds labels"):
        fit.predict({"a": ["1"], "b": [2]})


def test_classes_keep_their_labels_in_any_row_order(frame):
    frame["kind"] = pd.Categorical(frame.kind, ["small", "medium", "large", "unused"])
    frame = frame.sort_values("a")
    fit = neuralnet("kind ~ a", frame, 3, linear_output=False, seed=1)
    assert fit.output_names == ["large", "medium", "small"]
    predicted = fit.predict(frame, type="class")
    assert list(predicted.categories) == ["small", "medium", "large", "unused"]
    assert (predicted == frame.kind).mean() > 0.95
    np.testing.assert_allclose(fit.predict(frame, type="prob").sum(axis=1), 1)


@pytest.mark.parametrize("labels", [[True, False], [10, 2]])
def test_classes_keep_their_type(labels):
    y = np.array(labels) if labels[0] is True else pd.Categorical(labels)
    fit = train([[0], [1]], y, linear_output=False, seed=1)
    assert list(map(repr, fit.predict(type="class").tolist())) == list(map(repr, labels))


def test_predicted_classes_compare_with_an_ordered_response(frame):
    frame["band"] = pd.cut(frame.a, [0, 0.5, 1])
    fit = neuralnet("band ~ a", frame, linear_output=False, seed=1)
    assert (frame.band == fit.predict(type="class")).all()


def test_probabilities_are_labelled(frame):
    table = neuralnet("flag ~ b", frame, linear_output=False, seed=1).predict(
        frame[3:], type="prob"
    )
    assert (table.idxmax(axis=1) == frame.flag[3:]).all()


def test_a_regression_has_no_classes(fit):
    with pytest.raises(ValueError, match="categorical, logical or 0/1"):
        fit.predict(type="class")


def test_rep_picks_a_run(fit):
    best = min(fit.runs, key=lambda run: run.error)
    assert best is not fit.runs[0]
    assert (fit.predict(rep="best") == best.net_result).all()
    assert (fit.predict(rep=-1) == fit.runs[2].net_result).all()


def test_unconverged_weights_predict_only_on_request(xor):
    with pytest.warns(ConvergenceWarning):
        fit = neuralnet("y ~ .", xor, stepmax=2, seed=1)
    with pytest.raises(NotConvergedError, match="No repetition converged"):
        fit.predict(xor)
    assert (fit.predict(xor, rep=0) == fit.runs[0].net_result).all()


def test_one_class_for_labels_that_overlap_comes_with_a_warning(frame, untrained):
    with pytest.warns(UserWarning, match="any number of these labels"):
        untrained("flag + I(a > 0.5) ~ c", frame).predict(type="class")


def test_a_nul_in_a_name_is_kept(frame, untrained):
    fit = untrained("y ~ .", {"y": frame.y, "a\0b": frame.a}, hidden=0)
    assert fit.weight_names == ["Intercept.to.y", "a\0b.to.y"]


def test_numbers_that_name_classes_are_pointed_to_factor(frame, untrained):
    frame["code"] = [1, 2, 3] * 20
    with pytest.raises(ValueError, match=r"write factor\(y\)"):
        untrained("code ~ a", frame).predict(type="class")
    assert set(untrained("factor(code) ~ a", frame).predict(type="class")) <= {1, 2, 3}

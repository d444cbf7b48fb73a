"""Which column of new data is which, and which rows a network trains on."""

from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from neuralnet_py import load, train
from neuralnet_py._design.formula.design import from_arrays, from_formula

Swapped = namedtuple("Swapped", "b a")


@pytest.fixture
def fit(untrained, frame):
    return untrained("y ~ a + b", frame)


@pytest.mark.parametrize("names", [[0, 1], ["V1", "V2"], ["X1", "X2"], ["", "b"], ["a", 1]])
def test_blank_and_automatic_names_go_by_position(fit, frame, names):
    assert (fit.predict(frame[["a", "b"]].set_axis(names, axis=1)) == fit.predict()).all()


@pytest.mark.parametrize("names", [["c", "y"], ["B", "A"], ["p", "q"], ["b", ""], [1, 0]])
def test_other_names_are_refused_with_both_lists(fit, names):
    with pytest.raises(ValueError, match=f"reads 'a', 'b', .* has '{names[0]}', '{names[1]}'"):
        fit.predict(dict(zip(names, [1.0, 2.0], strict=True)))


def test_an_array_must_have_the_right_width(fit):
    with pytest.raises(ValueError, match=r"3 columns.* needs 2"):
        fit.predict(np.ones((4, 3)))


def test_rows_keep_their_names(fit):
    expected = fit.predict([[1, 2], [3, 4]])
    series = [pd.Series({"b": 2, "a": 1}), pd.Series({"a": 3, "b": 4})]
    for rows in [Swapped(2, 1), Swapped(4, 3)], series:
        assert (fit.predict(rows) == expected).all()
        assert (fit.predict(rows[0]) == expected[:1]).all()


def test_a_model_of_an_array_has_no_names_to_contradict(frame):
    fit = train(frame[["a", "b"]].to_numpy(), frame.y, threshold=1e9)
    assert (fit.predict(frame[["a", "b"]]) == fit.predict()).all()
    with pytest.raises(ValueError, match="no column 'V1'"):
        fit.predict({"v2": 1, "v1": 2})


@pytest.mark.parametrize("act_fct", ["logistic", "tanh", "relu", "softplus"])
def test_a_gap_gives_nan_whatever_might_hide_it(untrained, frame, act_fct):
    fit = untrained("y ~ a + b", frame, hidden=2, act_fct=act_fct, exclude=[2, 5])
    assert np.isnan(fit.predict([[None, 1], [1, 1]])).tolist() == [[True], [False]]
    assert np.isnan(fit.predict([None, 1])).all()


@pytest.mark.parametrize("dtype", ["int64", "Int64", "uint64", object, "category"])
def test_long_whole_numbers_are_distinct_levels(untrained, tmp_path, dtype):
    ids = [123456789012345671, 123456789012345672, 123456789012345673]
    fit = untrained("y ~ factor(id)", {"y": [1, 2, 3], "id": pd.Series(ids, dtype=dtype)})
    assert fit.covariate.tolist() == [[0, 0], [1, 0], [0, 1]]
    fit.save(tmp_path / "model.json")
    for model in fit, load(tmp_path / "model.json"):
        assert (model.predict({"id": ids[::-1]}) == fit.predict()[::-1]).all()
        with pytest.raises(ValueError, match="123456789012345674"):
            model.predict({"id": 123456789012345674})


def test_rows_are_not_mispaired_under_a_repeated_index(frame):
    frame.index = frame.index // 2
    with pytest.raises(ValueError, match="same row labels in different orders"):
        train(frame[["a", "b"]].sort_values("a"), frame.y)
    with pytest.raises(ValueError, match="'sample_weight' have the same row labels"):
        from_formula("y ~ a", frame, {}, sample_weight=frame.b.sort_values())


def test_weights_and_labels_follow_their_rows(frame):
    frame.index += 100
    frame.loc[101, "a"] = frame.loc[103, "c"] = frame.loc[105, "kind"] = frame.loc[107, "b"] = None
    kept = frame.drop([101, 103, 105])
    for inputs, targets in (
        from_formula("kind ~ a + f", frame, {}, "omit", "c"),
        from_arrays(frame[["a", "f"]], frame.kind, "omit", frame.c.tolist()),
    ):
        assert inputs.index.equals(kept.index)
        assert inputs.weights.tolist() == kept.c.tolist()
        assert inputs.matrix()[:, 0].tolist() == kept.a.tolist()
        assert targets.matrix[:, 0].tolist() == (kept.kind == "large").tolist()


def test_an_error_names_the_row_as_it_was_given(frame):
    frame.loc[0, "a"], frame.loc[9, "a"] = np.nan, np.inf
    with pytest.raises(ValueError, match="infinite value in row 9"):
        from_formula("y ~ a", frame, {}, "omit")[0].matrix()


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_sparse_data_stays_sparse(kind):
    dense = np.array([[0, 1, 0], [0, 0, 0], [2, np.nan, 0], [0, 0, 3]])
    with pytest.raises(ValueError, match="V2 has a missing value in row 2"):
        from_arrays(kind(dense), range(4))[0].matrix()
    inputs, targets = from_arrays(kind(dense), kind(np.eye(4)), "omit")
    assert (inputs.matrix().toarray() == dense[[0, 1, 3]]).all()
    assert (targets.matrix == np.eye(4)[[0, 1, 3]]).all()
    assert inputs.coding.apply(kind(dense)).format == "csr"

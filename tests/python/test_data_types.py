"""Data as users have it gives the result of clean data, or an error that names the cause."""

import decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from neuralnet_py import neuralnet, train

WHOLE = np.array([[1, 4], [3, 2], [0, 5], [2, 2], [4, 1], [5, 0]], float)
TARGET = np.array([1.0, 0, 1, 1, 0, 0])


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "convert",
    [
        np.float32,
        np.int8,
        np.uint64,
        np.asfortranarray,
        read_only,
        unaligned,
        np.ma.array,
        np.ndarray.tolist,
        pd.DataFrame,
        lambda a: a.astype(">f8"),
        lambda a: a.astype(object),
        lambda a: np.repeat(a, 2, axis=0)[::2],
        lambda a: a[::-1].copy()[::-1],
    ],
)
def test_arrays(convert, fingerprint):
    clean = train(WHOLE, TARGET, seed=1)
    fit = train(convert(WHOLE), convert(TARGET), seed=1)
    assert fingerprint(fit) == fingerprint(clean)
    assert (fit.predict(convert(WHOLE)) == clean.predict(WHOLE)).all()


def arrow_backed(data):
    return pa.table(data).to_pandas(types_mapper=pd.ArrowDtype)


@pytest.mark.parametrize(
    "convert",
    [
        pd.DataFrame.convert_dtypes,
        arrow_backed,
        pa.table,
        lambda d: d.to_dict("list") | {"g": d.g},
        lambda d: d.astype({"a": object, "n": object, "f": object, "flag": object}),
        lambda d: d.astype({"f": "category", "n": "UInt8", "a": pd.SparseDtype(float)}),
        lambda d: d.assign(n=d.n.map(decimal.Decimal)),
        lambda d: d.assign(day=d.day.dt.date),
        lambda d: arrow_backed(d.assign(day=d.day.dt.date)),
        lambda d: d.set_index(d.f.rename("label")),
    ],
)
def test_frames(untrained, frame, convert):
    frame = frame.assign(n=np.arange(60), day=pd.date_range("2020-01-01", periods=60))
    formula = "kind ~ a + n + f + g + flag + scale(day)"
    clean, fit = untrained(formula, frame), untrained(formula, convert(frame))
    assert (fit.input_names, fit.output_names) == (clean.input_names, clean.output_names)
    assert (fit.covariate == clean.covariate).all()
    assert (fit.response == clean.response).all()
    for rows in (frame, frame[:1]):
        assert (clean.predict(convert(rows)) == clean.predict(rows)).all()


def test_train_codes_a_frame_as_a_formula_does(frame, fingerprint):
    fit = train(frame[["a", "f"]], frame.kind, 2, seed=3, threshold=0.5)
    assert fingerprint(fit) == fingerprint(
        neuralnet("kind ~ a + f", frame, 2, seed=3, threshold=0.5)
    )


def test_a_fit_keeps_its_own_copy_of_the_data():
    X = WHOLE.copy()
    fit = train(X, TARGET, seed=1)
    X[:] = 0
    assert (fit.predict() == fit.runs[0].net_result).all()


@pytest.mark.parametrize(
    ("column", "dtype", "value", "message"),
    [
        ("a", "float64", np.nan, "a has a missing value"),
        ("a", "float64", -np.inf, "a has an infinite value"),
        ("a", "Float64", pd.NA, "a has a missing value"),
        ("a", object, None, "a has a missing value"),
        ("flag", "boolean", pd.NA, "flag has a missing value"),
        ("f", object, None, "f has a missing value"),
        ("g", "category", None, "g has a missing value"),
        ("y", "float64", np.nan, "y has a missing value"),
        ("b", "float64", 0, r"log\(b\) has an infinite value"),
    ],
)
def test_gaps_are_named_with_their_first_row(frame, column, dtype, value, message):
    frame = frame.astype({column: dtype}).set_index(frame.index + 100)
    frame.loc[[107, 120], column] = value
    with pytest.raises(ValueError, match=message + r".* row 7 \(index 107\)"):
        neuralnet("y ~ scale(a) + log(b) + flag + f + g", frame)


def test_masked_values_are_gaps():
    with pytest.raises(ValueError, match=r"missing value.* row 2"):
        train(np.ma.masked_equal(WHOLE, 0), TARGET)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ([1.5, "?"], "a mix of float and str"),
        ([1j, 2j], "complex"),
        (pd.to_timedelta([1, 2], "D"), "timedelta"),
        (["same", "same"], "only one level"),
    ],
)
def test_unusable_columns_are_named(values, message):
    with pytest.raises((TypeError, ValueError), match=f"odd.*{message}"):
        neuralnet("y ~ odd", pd.DataFrame({"y": [0, 1], "odd": values}))


def test_numbers_that_were_read_as_text_are_not_taken_for_categories():
    data = pd.DataFrame({"y": range(12), "hp": [*map(str, range(11)), "?"], "code": ["1", "2"] * 6})
    with pytest.raises(ValueError, match=r"hp holds numbers as text, and '\?'"):
        neuralnet("y ~ hp", data)
    assert len(neuralnet("y ~ factor(hp) + code", data, threshold=1e9).input_names) == 12


def test_a_name_that_two_columns_share_is_refused(frame):
    twice = frame[["y", "a", "b", "c"]].set_axis(["y", "a", "a", "c"], axis=1)
    with pytest.raises(ValueError, match="2 columns named 'a'"):
        neuralnet("y ~ .", twice)
    assert neuralnet("y ~ c", twice, seed=1).input_names == ["c"]


@pytest.mark.parametrize(
    ("template", "kind"),
    [
        ("{},5", "numbers"),
        ("${},000.50", "numbers"),
        ("{} %", "numbers"),
        ("{}.5", "numbers"),
        ("{} 000,5", "numbers"),
        ("2020-01-{:02} 10:00", "dates"),
        ("{}/1/2020", "dates"),
    ],
)
def test_formatted_numbers_and_dates_are_not_taken_for_categories(untrained, template, kind):
    data = pd.DataFrame({"n": range(12), "text": map(template.format, range(1, 13))})
    with pytest.raises(ValueError, match=f"predictor text holds {kind} as text"):
        neuralnet("n ~ text", data)
    with pytest.raises(ValueError, match=f"response text holds {kind} as text"):
        neuralnet("text ~ n", data)
    assert len(untrained("factor(text) ~ n", data).output_names) == 12


def test_whole_numbers_as_text_may_name_classes(untrained):
    data = pd.DataFrame({"n": range(12), "text": map(str, range(12))})
    assert len(untrained("text ~ n", data).output_names) == 12
    with pytest.raises(ValueError, match=r"response text holds numbers as text, and '\?'"):
        neuralnet("text ~ n", data.replace({"text": {"3": "?"}}))


def test_rows_in_two_orders_are_not_paired_silently(frame):
    X, y = frame[["a", "b"]], frame.y.sort_values()
    with pytest.raises(ValueError, match="same row labels in different orders"):
        train(X, y)
    relabelled = y.set_axis(range(100, 160))
    assert train(X, relabelled, threshold=1e9).response[:, 0].tolist() == y.tolist()

"""The expected names and their order are those of R's model.matrix."""

import datetime
import math
import pickle

import numpy as np
import pandas as pd
import pytest

from neuralnet_py import load


@pytest.mark.parametrize(
    ("right", "names"),
    [
        ("c + a", "c a"),
        (". - kind - f - g", "a b c flag"),
        ("a + b - a + a + 1", "b a"),
        ("b:a + a + c", "a c b:a"),
        ("c + a * c", "c a c:a"),
        ("(a + b + c)^2", "a b c a:b a:c b:c"),
        ("(a + b + c)**9 - a:b", "a b c a:c b:c a:b:c"),
        ("a / b", "a a:b"),
        ("a + b %in% a", "a a:b"),
        ("f + g", "fv fw ghi"),
        ("f * g", "fv fw ghi fv:ghi fw:ghi"),
        ("a:f", "a:fu a:fv a:fw"),
        ("a + a:f", "a a:fv a:fw"),
        ("g + f:g", "ghi glo:fv ghi:fv glo:fw ghi:fw"),
        ("log(a) + I(b**2) + I(a/b)", "log(a) I(b^2) I(a/b)"),
    ],
)
def test_columns_come_in_rs_order(untrained, frame, right, names):
    assert untrained(f"y ~ {right}", frame).input_names == names.split()


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("log(a)", lambda r: math.log(r.a)),
        ("np.log(a)", lambda r: math.log(r.a)),
        ("log(a, 10)", lambda r: math.log10(r.a)),
        ("log(a, base = 3)", lambda r: math.log(r.a) / math.log(3)),
        ("exp(-a)", lambda r: math.exp(-r.a)),
        ("Q('a')", lambda r: r.a),
        ("tanh(a)", lambda r: math.tanh(r.a)),
        ("I(a^2)", lambda r: r.a * r.a),
        ("I(a^b)", lambda r: math.pow(r.a, r.b)),
        ("I(-a^2 + b * 3)", lambda r: -(r.a * r.a) + r.b * 3),
        ("I(2^-a)", lambda r: math.pow(2, -r.a)),
        ("{a - b - c}", lambda r: r.a - r.b - r.c),
        ("a:b:c", lambda r: r.a * r.b * r.c),
        ("I(a > 0.5 & b < 0.5 | !flag)", lambda r: (r.a > 0.5 and r.b < 0.5) or not r.flag),
        ("I(f == 'u')", lambda r: r.f == "u"),
        ('I(f %in% c("u", "w"))', lambda r: r.f != "v"),
        ("ifelse(flag, a, pi)", lambda r: r.a if r.flag else math.pi),
        ("pmax(a, 0.5)", lambda r: max(r.a, 0.5)),
        ("I(round(10 * a) %% 3)", lambda r: round(10 * r.a) % 3),
        ("I(round(10 * a) %/% 3)", lambda r: round(10 * r.a) // 3),
        ("factor(flag)", lambda r: r.flag),
        ("factor(g, levels = c('hi', 'lo'))", lambda r: r.g == "lo"),
    ],
)
def test_values_round_as_the_c_library_does(untrained, frame, term, expected):
    fit = untrained(f"y ~ {term}", frame)
    assert fit.covariate.tolist() == [[float(expected(row))] for row in frame.itertuples()]


@pytest.mark.parametrize(
    "term",
    [
        "scale(a)",
        "as.numeric(factor(kind))",
        "center(a)",
        "I((a - mean(a)) / sd(a))",
        "poly(a, 2)",
        "bs(a, df = 4)",
        "cr(a, df = 3)",
    ],
)
def test_what_a_term_learns_is_reused_on_new_data(untrained, frame, term):
    fit = pickle.loads(pickle.dumps(untrained(f"y ~ {term}", frame)))
    assert (fit.predict(frame[5:8], all_units=True)[0] == fit.covariate[5:8]).all()


def test_scale_standardises(untrained, frame):
    expected = (frame.a - frame.a.mean()) / frame.a.std()
    np.testing.assert_allclose(untrained("y ~ scale(a)", frame).covariate[:, 0], expected)


def test_context_lends_constants_and_functions(untrained, frame):
    context = {"k": 3, "both": lambda x, by: np.column_stack([x, x * by])}
    fit = untrained("y ~ I(a * k) + both(b, by = k)", frame, context=context)
    assert fit.input_names == ["I(a * k)", "both(b, by = k)1", "both(b, by = k)2"]
    assert (fit.covariate == np.column_stack([frame.a * 3, frame.b, frame.b * 3])).all()


@pytest.mark.parametrize(
    ("left", "names", "expected"),
    [
        ("y + c", ["y", "c"], lambda d: [d.y, d.c]),
        ("cbind(y, c)", ["y", "c"], lambda d: [d.y, d.c]),
        ("y^2", ["y^2"], lambda d: [d.y * d.y]),
        ("y / c", ["y/c"], lambda d: [d.y / d.c]),
        ('f == "u"', ['f == "u"'], lambda d: [d.f == "u"]),
        ("as.numeric(g)", ["as.numeric(g)"], lambda d: [d.g.cat.codes + 1]),
        ("as.integer(factor(flag))", ["as.integer(factor(flag))"], lambda d: [d.flag + 1]),
        ("g", ["hi", "lo"], lambda d: [d.g == "hi", d.g == "lo"]),
    ],
)
def test_responses(untrained, frame, left, names, expected):
    fit = untrained(f"{left} ~ a", frame)
    assert fit.output_names == names
    assert (fit.response == np.column_stack(expected(frame))).all()


def test_dot_leaves_out_what_the_response_reads(untrained, frame):
    assert untrained("log(y / a) ~ .", frame[["y", "a", "b"]]).input_names == ["b"]


def test_numbers_as_levels_sort_as_numbers(untrained):
    data = pd.DataFrame({"y": [1, 2, 3.0], "n": [10, 9, 2.5]})
    assert untrained("y ~ factor(n)", data).input_names == ["factor(n)9", "factor(n)10"]


def test_unused_levels_get_no_input(untrained, frame):
    frame["g"] = frame.g.cat.set_categories(["none", "lo", "hi"])
    assert untrained("y ~ g", frame).input_names == ["ghi"]


def test_dates_are_days_and_times_are_seconds(untrained):
    days = [datetime.date(1970, 1, 3), datetime.date(1969, 12, 31)]
    times = pd.to_datetime(["1970-01-01 01:00:00.5", "1970-01-02 00:00:00.0"])
    data = pd.DataFrame({"y": [0, 1], "d": days, "m": pd.to_datetime(days), "t": times})
    data["z"] = data.t.dt.tz_localize("Etc/GMT-1")
    fit = untrained("y ~ .", data)
    assert fit.covariate.tolist() == [[2, 2, 3600.5, 0.5], [-1, -1, 86400, 82800]]
    assert (fit.predict(data[1:], all_units=True)[0] == fit.covariate[1:]).all()


@pytest.mark.parametrize(("trained", "given"), [("Etc/GMT-1", None), (None, "Etc/GMT-1")])
def test_times_with_and_without_a_zone_do_not_mix(untrained, tmp_path, trained, given):
    times = pd.to_datetime(["2020-01-01 01:00", "2020-01-02 03:00"])
    data = pd.DataFrame({"y": [0, 1], "t": times.tz_localize(trained)})
    fit = untrained("y ~ t", data)
    fit.save(tmp_path / "model.json")
    for model in fit, load(tmp_path / "model.json"):
        assert (model.predict(data) == fit.runs[0].net_result).all()
        with pytest.raises(TypeError, match=r"'t' .* time zone"):
            model.predict(data.assign(t=times.tz_localize(given)))


def test_a_formula_may_list_thousands_of_columns(untrained):
    names = [f"x{j}" for j in range(3000)]
    data = pd.DataFrame(np.eye(2, 3001), columns=["y", *names])
    assert untrained("y ~ " + " + ".join(names), data).input_names == names


@pytest.mark.parametrize(
    "name",
    [
        "two words",
        "Sepal.Length",
        "größe",
        'a"b',
        "a'b",
        "a`b",
        "a\\",
        "a\nb",
        "y ~ .",
        "TRUE",
        "1",
        "$x^$",
        "system('touch pwned')",
        "__import__('os').mkdir('pwned')",
    ],
)
def test_a_column_name_stays_a_name(untrained, frame, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    data = frame[["y", "a", "f"]].rename(columns={"a": name})
    quoted = "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"
    for right, plain in [(".^2", ".^2"), (f"log({quoted}) * f", "log(a) * f")]:
        untrained(f"y ~ {right}", data).save("model.json")
        expected = untrained(f"y ~ {plain}", frame[["y", "a", "f"]]).predict()
        assert (load("model.json").predict(data) == expected).all()
    assert [path.name for path in tmp_path.iterdir()] == ["model.json"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ a - 1", "intercept"),
        ("y ~ 0 + a", "intercept"),
        ("y ~ -1 + a", "intercept"),
        ("y ~ a + offset(b)", r"offset\(b\)"),
        ("f + y ~ a", "categorical response f"),
        ("y ~ 1", "no predictors"),
        ("y ~ a + 2", "term 2"),
        ("y + 1 ~ a", "constant 1"),
        ("y ~ a + mean(b)", r"constant mean\(b\)"),
        ("y ~ a + T", "no column 'T'"),
        ("y ~ scale(a, center = 'x')", "TRUE, FALSE or one number"),
        ("y ~ as.numeric(f)", "holds text"),
        ("y ~ nope", "no column 'nope'"),
        ("y ~ . - nope", "no column 'nope'"),
        ("y ~ log(f)", "holds labels"),
        ("y ~ I(f == a)", "labels with numbers"),
        ("y ~ eval(a)", "no function 'eval'"),
        ("y ~ scale(a, size = 2)", "size"),
        ("y ~ a b", "needs an operator"),
        ("y ~ (a", r"needs '\)'"),
        ("~ a", "response ~ predictors"),
        ("", "response ~ predictors"),
        ("y ~ " + "(" * 5000 + "a" + ")" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals_name_the_cause(untrained, frame, formula, message):
    with pytest.raises(ValueError, match=message):
        untrained(formula, frame)


def test_explosions_of_columns_are_refused(untrained):
    wide = pd.DataFrame(np.eye(2, 400)).add_prefix("x")
    with pytest.raises(ValueError, match="pairs of terms"):
        untrained("x0 ~ .^3", wide)
    with pytest.raises(ValueError, match=r"id\) would take 19999 columns"):
        untrained("y ~ factor(id)", {"y": np.zeros(20000), "id": [f"{i}a" for i in range(20000)]})


@pytest.mark.parametrize("term", ["np.cumsum(a)", "I(2 * zscore(a))", "np.gradient(a)"])
def test_a_predictor_that_depends_on_other_rows_is_refused(frame, untrained, term):
    context = {"zscore": lambda values: (values - values.mean()) / values.std()}
    with pytest.raises(ValueError, match="cannot be computed from one row"):
        untrained(f"y ~ {term}", frame, context=context)


@pytest.mark.parametrize("has_gap", [False, True])
def test_a_function_that_fills_gaps_from_other_rows_is_refused(frame, untrained, has_gap):
    context = {"impute": lambda x: np.where(np.isnan(x), np.nansum(x) / len(x), x)}
    frame.loc[7, "a"] = np.nan if has_gap else 0.5
    with pytest.raises(ValueError, match="cannot be computed from one row"):
        untrained("y ~ impute(a)", frame, context=context)


def test_a_function_that_has_changed_since_training_is_named(frame, untrained):
    k = 2
    fit = untrained("y ~ sc(a)", frame, context={"sc": lambda x: x / k})
    assert (fit.predict(frame) == fit.predict()).all()
    k = 3
    with pytest.raises(ValueError, match=r"sc\(a\) no longer gives what it gave in training"):
        fit.predict(frame)


def test_the_model_file_refuses_a_spline_by_name(frame, untrained, tmp_path):
    with pytest.raises(ValueError, match=r"cannot hold .*cr\(a, df = 3\)"):
        untrained("y ~ cr(a, df=3)", frame).save(tmp_path / "model.json")


def test_columns_taken_from_a_frame_are_shown_the_formula_to_write(frame, untrained):
    with pytest.raises(ValueError, match=r"write y ~ a \+ `b c`\."):
        untrained("d['y'] ~ d$a + d[\"b c\"]", frame)


def test_level_numbers_refuse_an_unseen_level(frame, untrained):
    with pytest.raises(ValueError, match="has the level 'new'"):
        untrained("y ~ as.numeric(g)", frame).predict({"g": ["new"]})

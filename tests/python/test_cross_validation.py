import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from neuralnet_py import FitWarning, cv_neuralnet, neuralnet

pytestmark = pytest.mark.filterwarnings("error")

SMALL = {"hidden": 3, "decay": [0.01, 1], "rep": 2, "seed": 1}


@pytest.fixture
def curve():
    random = np.random.default_rng(0)
    year, size = random.uniform(1990, 2020, 120), random.uniform(0, 1e6, 120)
    price = 1e4 * (np.sin(year / 4) + size / 1e6 + random.normal(0, 0.1, 120))
    return pd.DataFrame({"price": price, "year": year, "size": size})


def test_raw_data_gives_a_good_classifier():
    data = load_wine(as_frame=True).frame
    fit = cv_neuralnet("factor(target) ~ .", data[::2], seed=1)
    assert np.mean(fit.predict(data[1::2], type="class") == data.target[1::2]) > 0.94
    assert (fit.network.output_act_fct, fit.cv.measure) == ("softmax", "log loss")
    assert fit.cv.constant_loss == pytest.approx(1.09, abs=0.02)
    assert np.ptp(pd.crosstab(fit.cv.fold, data.target[::2].to_numpy()), axis=0).max() <= 1


def test_raw_data_gives_a_good_regression_and_shows_it(curve):
    fit = cv_neuralnet("price ~ .", curve, seed=1)
    cv = fit.cv
    assert cv.loss[cv.best] < 1500 < 5000 < cv.linear_loss
    assert (fit.decay, fit.hidden) == (cv.table.decay[cv.best], cv.table.hidden[cv.best])
    assert (fit.predict(curve) == fit.predict(curve, rep=range(len(fit.runs)))).all()
    assert f"no hidden layer {cv.linear_loss:.4g}, a constant {cv.constant_loss:.4g}" in repr(fit)


def test_given_folds_give_the_losses_that_least_squares_does(curve):
    decade = (curve.year // 10).astype(str)
    fit = cv_neuralnet("price ~ .", curve, 0, decay=0, folds=decade, threshold=1e-6, seed=1)
    assert fit.cv.fold.tolist() == pd.factorize(decade)[0].tolist()
    split = PredefinedSplit(fit.cv.fold)
    held_out = cross_val_predict(LinearRegression(), curve[["year", "size"]], curve.price, cv=split)
    assert fit.cv.loss[0] == pytest.approx(np.sqrt(np.mean((held_out - curve.price) ** 2)), 1e-4)


def test_a_list_holds_sizes_and_a_tuple_layers(curve):
    fit = cv_neuralnet("price ~ .", curve, **SMALL | {"hidden": [0, 6, (3, 2)], "folds": 3})
    assert set(fit.cv.hidden) == {(), (6,), (3, 2)}
    assert (len(fit.cv.table), fit.cv.folds, fit.hidden != ()) == (6, 3, True)
    labels = [text.get_text() for text in fit.plot_cv().get_legend().get_texts()]
    assert {"hidden: 0", "hidden: 3, 2", "no hidden layer", "chosen"} <= set(labels)
    assert cv_neuralnet("price ~ .", curve, **SMALL | {"hidden": (3, 2)}).hidden == (3, 2)


def test_threads_change_nothing(frame, fingerprint):
    one, three = (cv_neuralnet("kind ~ a + f", frame, threads=n, **SMALL) for n in (1, 3))
    assert (fingerprint(one), one.cv.loss) == (fingerprint(three), three.cv.loss)


def test_the_callers_options_override_the_defaults(frame):
    fit = cv_neuralnet("kind ~ a", frame, linear_output=False, act_fct="logistic", **SMALL)
    assert (fit.network.output_act_fct, fit.network.err_fct) == ("logistic", "sse")
    short = cv_neuralnet("y ~ a", frame, algorithm="rprop+", stepmax=4, trace=True, **SMALL)
    assert [len(run.trace) for run in short.runs] == [4, 4]
    assert short.resume(9).cv is short.cv


def test_missing_rows_leave_with_their_folds_and_weights(frame, fingerprint):
    frame["fold"], frame.loc[[3, 7], "a"] = np.arange(60) % 3, np.nan
    fits = [
        cv_neuralnet("y ~ a", data, folds=data.fold, sample_weight="b", na_action="omit", **SMALL)
        for data in (frame, frame.dropna())
    ]
    assert fingerprint(fits[0]) == fingerprint(fits[1])


def test_a_class_or_a_level_with_one_row_gives_finite_losses(frame):
    frame.loc[0, "kind"], frame.loc[1, "f"] = "odd", "rare"
    fit = cv_neuralnet("kind ~ a + f", frame, **SMALL)
    assert np.isfinite([*fit.cv.loss, fit.cv.constant_loss, fit.cv.linear_loss]).all()
    assert np.mean(fit.predict(type="class") == frame.kind) > 0.9


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"folds": 1}, "'folds'"),
        ({"folds": 61}, "'folds'"),
        ({"folds": np.nan}, "'folds'"),
        ({"folds": "site"}, "no column 'site'"),
        ({"folds": [0, 1]}, "'folds'"),
        ({"folds": [0] * 60}, "'folds'"),
        ({"folds": [0, 1, None] * 20}, "'folds'"),
        ({"decay": []}, "'decay'"),
        ({"decay": [1, -1]}, "'decay'"),
        ({"hidden": []}, "'hidden'"),
        ({"hidden": [2, 3], "exclude": 1}, "'exclude'"),
        ({"validation": 0.2}, "'validation'"),
        ({"startweights": [1] * 10}, "'startweights'"),
        ({"sample_weight": np.zeros(60)}, "'sample_weight'"),
        ({"treshold": 1}, "'treshold'"),
    ],
)
def test_bad_input_is_named(frame, options, named):
    with pytest.raises((TypeError, ValueError), match=named):
        cv_neuralnet("y ~ a", frame, **SMALL | options)


def test_a_constant_response_is_named(frame):
    with pytest.raises(ValueError, match="constant"):
        cv_neuralnet("y ~ a", frame.assign(y=2.5), **SMALL)


def test_only_a_search_has_a_curve(xor):
    with pytest.raises(ValueError, match="cv_neuralnet"):
        neuralnet("y ~ .", xor, 3, seed=42).plot_cv()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(4))
def test_data_without_a_signal_gives_the_mean_and_no_warning(seed):
    random = np.random.default_rng(seed)
    noise = pd.DataFrame({"a": random.normal(size=60), "y": random.normal(size=60)})
    fit = cv_neuralnet("y ~ a", noise, hidden=3, decay=[30], seed=seed)
    assert np.allclose(fit.predict(noise), noise.y.mean(), atol=0.02)


def test_a_stray_value_in_one_row_does_not_decide_the_search(curve):
    curve["noise"] = np.random.default_rng(1).normal(size=len(curve))
    clean = cv_neuralnet("price ~ .", curve, rep=2, seed=1)
    dirty = curve.assign(noise=[99999, *curve.noise[1:]])
    with pytest.warns(FitWarning, match="'noise' has values, such as 99999,"):
        fit = cv_neuralnet("price ~ .", dirty, rep=2, seed=1)
    assert fit.cv.loss[fit.cv.best] < clean.cv.constant_loss / 2
    assert np.std(fit.predict(curve)[:, 0] - curve.price) < clean.cv.constant_loss / 3


def test_a_skewed_response_is_named_and_its_log_passes(curve):
    curve["cost"] = np.exp((curve["size"] / 1e6) ** 8 * 25)
    with pytest.warns(FitWarning) as caught:
        cv_neuralnet("cost ~ size", curve, **SMALL)
    assert "'cost' has values" in str(caught[0].message)
    cv_neuralnet("log1p(cost) ~ size", curve, **SMALL | {"hidden": 8})


def test_a_fold_that_trains_on_a_constant_still_counts_its_misses(curve):
    claims, folds = np.r_[60, np.zeros(119)], np.arange(120) % 2
    fit = cv_neuralnet("claims ~ size", curve.assign(claims=claims), 0, folds=folds, seed=1)
    assert fit.cv.constant_loss == pytest.approx(np.sqrt((60**2 + 60 * 1**2) / 120))


def test_classes_get_logistic_outputs_under_another_error(curve):
    curve["kind"] = np.where(curve.year > 2005, "new", "old")
    fit = cv_neuralnet("kind ~ year", curve, err_fct="sse", **SMALL | {"hidden": 8})
    assert (fit.network.output_act_fct, fit.cv.measure) == ("logistic", "RMSE")


@pytest.mark.parametrize("labels", [[7, 3, 5], ["u", "w", "v"]])
def test_folds_may_name_a_column(curve, labels):
    curve["site"] = labels * 40
    fit = cv_neuralnet("price ~ . - site", curve, folds="site", **SMALL)
    assert fit.cv.fold.tolist() == [0, 1, 2] * 40


@pytest.mark.parametrize(
    ("response", "head"), [("kind", "softmax"), ("flag", "logistic"), ("y", "logistic")]
)
def test_outputs_that_are_not_linear_are_not_relu_either(frame, response, head):
    fit = cv_neuralnet(f"{response} ~ a + b", frame, linear_output=False, rep=1, seed=1)
    assert fit.network.output_act_fct == head
    assert fit.cv.loss[fit.cv.best] < fit.cv.constant_loss / 2


def test_a_column_of_mostly_zeros_is_no_outlier(curve):
    curve["claims"] = np.r_[np.geomspace(1, 1e4, 20), np.zeros(100)]
    assert cv_neuralnet("price ~ .", curve, **SMALL).cv.folds == 5

"""compare_algorithms, held against fits that are made and scored by hand."""

import subprocess

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import stats
from sklearn.datasets import load_iris

from neuralnet_py import compare_algorithms, neuralnet
from neuralnet_py._native import scores

pytestmark = pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")
MEASURES = ["steps", "ascents", "error"]
CLASSIFIER = {"hidden": 2, "linear_output": False, "threshold": 0.2, "seed": 3}


@pytest.fixture(scope="module")
def flowers():
    iris = load_iris()
    frame = pd.DataFrame(iris.data, columns=list("abcd"))
    frame = frame.assign(kind=iris.target_names[iris.target], wide=frame.b > 3)
    return frame[::2], frame[1::2]


def test_each_score_is_that_of_an_ordinary_fit_from_the_same_seed(flowers):
    data, test = flowers
    test = test[test.kind == "virginica"]  # too few classes to be coded on its own
    found = compare_algorithms("kind ~ c + d", data, rep=18, test=test, **CLASSIFIER)
    for algorithm, rows in found.runs.groupby("algorithm"):
        options = CLASSIFIER | {"control": {"at_stepmax": "stop"}, "trace": True}
        fit = neuralnet("kind ~ c + d", data, algorithm=algorithm, rep=18, **options)
        assert rows.steps.tolist() == [run.steps for run in fit.runs]
        assert rows.error.tolist() == [run.error for run in fit.runs]
        outputs = [fit.predict(test, rep=at) for at in range(18)]
        correct = [100 * np.mean(output[:, 2] / output.sum(axis=1)) for output in outputs]
        assert rows.generalisation.tolist() == pytest.approx(correct)
        if algorithm == "rprop+":
            rises = [(np.diff(run.trace.error) > 0).mean() for run in fit.runs]
            assert rows.ascents.tolist() == rises

    first, second = (found.runs[found.runs.algorithm == name] for name in ("rprop+", "arcprop"))
    assert found.table.measure.tolist() == [*MEASURES, "generalisation"]
    for row in found.table.itertuples():
        a, b = first[row.measure].to_numpy(), second[row.measure].to_numpy()
        assert (row.baseline_median, row.median) == (np.median(a), np.median(b))
        assert [row.baseline_higher, row.higher] == pytest.approx(
            [100 * np.mean(a > b), 100 * np.mean(a < b)]
        )


def test_a_numeric_response_is_tested_by_its_rmse(flowers):
    data, test = flowers
    found = compare_algorithms("log(a) ~ c", data, rep=2, test=test, hidden=0, seed=1)
    line = np.polyval(np.polyfit(data.c, np.log(data.a), 1), test.c)
    expected = np.sqrt(np.mean((line - np.log(test.a)) ** 2))
    assert found.runs.test_rmse.tolist() == pytest.approx([expected] * 4, rel=0.02)


def test_an_algorithm_ties_with_itself_even_without_a_seed(flowers):
    twins = {"rprop+": {}, "again": {"algorithm": "rprop+"}}
    table = compare_algorithms("wide ~ a + c", flowers[0], twins, 5, threshold=0.5).table
    assert table[["baseline_higher", "higher", "p_value"]].to_numpy().tolist() == [[0, 0, 1]] * 3


def test_a_run_that_blows_up_at_once_is_not_the_fastest(flowers):
    variants = {"rprop+": {}, "backprop": {"learningrate": 1e3}}
    found = compare_algorithms("a ~ c", flowers[0], variants, 10, hidden=0, seed=1)
    steps = found.table.iloc[0]
    assert (steps["median"], steps.higher, steps.significant) == (np.inf, 100, True)
    assert "Converged: rprop+ 10, backprop 0." in repr(found)
    axes = found.plot(ax=Figure().subplots())
    assert axes.get_xticklabels()[0].get_text() == "steps*\nbackprop"
    assert [bar.get_height() for bar in axes.patches[:3]] == found.table.baseline_higher.tolist()


def test_an_ascent_is_measured_from_the_point_stepped_from():
    steps, errors = [1, 2, 3, 4, 5], [5, 7, 6, 4, 4.5]
    assert scores.share_of_ascents(steps, errors, [0] * 5) == 2 / 4
    assert scores.share_of_ascents(steps, errors, [0, 1, 2, 2, 2]) == 3 / 4
    assert np.isnan(scores.share_of_ascents([1, 3, 5, 7, 8], errors, [0] * 5))


def test_luces_rule():
    outputs, targets = np.array([[0.3, 0.1], [0.2, 0.2]]), np.array([[1, 0], [0, 1]])
    assert scores.percent_correct(outputs, targets) == pytest.approx((75 + 50) / 2)
    assert scores.percent_correct(np.array([[0.9], [0.3]]), targets[:, :1]) == pytest.approx(80)
    assert not scores.are_classes(np.array([[1.0, 1], [0, 1]]))


@pytest.mark.parametrize(("wins", "losses"), [(1, 0), (3, 3), (2, 9), (66, 34), (49_000, 51_001)])
def test_the_sign_test_is_scipys(wins, losses):
    signs = np.repeat([1, -1, 0, np.nan], [wins, losses, 2, 1])
    found = scores.compare_pairs(np.zeros(len(signs)), signs, 1)
    assert found["p_value"] == pytest.approx(stats.binomtest(wins, wins + losses).pvalue, rel=1e-9)


def test_significance_starts_above_65_of_100_as_in_the_paper():
    found = [scores.compare_pairs(np.full(100, 0.5), np.arange(100) < n, 16) for n in (65, 66)]
    assert [pairing["significant"] for pairing in found] == [False, True]


@pytest.mark.parametrize(
    ("formula", "change", "message"),
    [
        ("a ~ c", lambda _: {"algorithms": ["sag", "sag"]}, "two different"),
        ("a ~ c", lambda _: {"algorithms": "sag"}, "'algorithms'"),
        ("a ~ c", lambda _: {"algorithms": ["sag", "adam"]}, "'algorithm'"),
        ("a ~ c", lambda _: {"algorithms": {"sag": {}, "slr": {"hidden": 0}}}, "one network"),
        ("a ~ c", lambda _: {"algorithms": {"sag": {}, "slr": {"rep": 2}}}, "'rep'"),
        ("a ~ c", lambda _: {"validation": 0.2}, "'validation'"),
        ("a ~ c", lambda test: {"test": test[:0]}, "'test'"),
        ("a ~ c", lambda test: {"test": test.drop(columns="a")}, "'test'"),
        ("kind ~ c", lambda test: {"test": test.assign(kind="rose")}, "rose"),
        ("scale(a) ~ c", lambda test: {"test": test}, "that row alone"),
    ],
)
def test_what_cannot_be_compared_is_refused(flowers, formula, change, message):
    with pytest.raises((TypeError, ValueError), match=message):
        compare_algorithms(formula, flowers[0], rep=2, **change(flowers[1]))


@pytest.mark.parametrize("response", ["kind", "a"])
def test_one_seed_gives_one_table_in_both_languages(flowers, response, tmp_path):
    data, test = (part.drop(columns="wide") for part in flowers)
    data.to_csv(tmp_path / "data.csv", index=False)
    test.to_csv(tmp_path / "test.csv", index=False)
    script = f"""
        set.seed(7)
        found <- neuralnetc::compare_algorithms({response} ~ ., read.csv("data.csv"),
          list("rprop+" = list(), arcprop = list(), backprop = list(learningrate = 0.001)), 18,
          hidden = 2, stepmax = 1000, threshold = 0.2, exclude = 2, test = read.csv("test.csv"))
        writeBin(unlist(found$table[-(1:2)]), "table.bin")
    """
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    variants = {"rprop+": {}, "arcprop": {}, "backprop": {"learningrate": 0.001}}
    options = {"hidden": 2, "stepmax": 1000, "threshold": 0.2, "exclude": [2], "seed": 7}
    table = compare_algorithms(f"{response} ~ .", data, variants, 18, test=test, **options).table
    ours = table.iloc[:, 2:].to_numpy(float).ravel("F")
    assert ours.tolist() == np.fromfile(tmp_path / "table.bin").tolist()

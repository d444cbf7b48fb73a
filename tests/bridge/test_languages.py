"""One call gives one result in R and in Python, and one model file serves both."""

import numpy as np
import pandas as pd
import pytest

import neuralnet_py
from neuralnet_py import bridge
from neuralnet_py.bridge._fields import same_bytes
from neuralnet_py.bridge._values import from_r_value

pytestmark = pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")

NEURALNETS = ("rprop+", "rprop-", "sag", "slr", "backprop")
NEW_ALGORITHMS = [name for name in neuralnet_py.algorithms() if name not in NEURALNETS]

FORMULAS = [
    "y ~ .",
    "y ~ . - a - kind",
    "y ~ b + a",
    "y ~ a * b + size",
    "y ~ (a + b + size)^2",
    "y ~ a:colour",
    "y ~ colour * grade",
    "y ~ grade:colour",
    "y ~ colour / a",
    "y ~ flag * a + flag:colour",
    "y ~ log(size) + I(b^2) + sqrt(size) + exp(-a) + I(size^1.5)",
    "y ~ I(a / size - 1) + abs(b) + pmax(a, 0) + log(size, 3)",
    "y ~ factor(count) + scale(a)",
    "y ~ I(a - mean(a)) + I(b / sd(b)) + I(size / max(size))",
    'y ~ I(colour == "red") + ifelse(a > 0, b, size) + I(count %% 2)',
    "y + size ~ a + b",
    "cbind(y, size) ~ a",
    "log(size) + y^2 ~ a",
    "y / size ~ a",
    "kind ~ a + b + colour",
    "grade ~ a + count",
    "colour ~ a",
    "factor(count) ~ a + b",
    "flag ~ b + size",
    'kind == "up" ~ a + b',
    '(kind == "up") + (kind == "left") ~ a + b',
]


@pytest.fixture
def both(r):
    """Trains with the R package, and in a Python that borrows nothing from R."""

    def train(formula, frame, **arguments):
        spelt = {name.replace("_", "."): value for name, value in arguments.items()}
        nn = r(
            "set.seed(7); suppressWarnings(do.call(neuralnetc::neuralnet, arguments))",
            arguments=spelt | {"formula": formula, "data": frame},
        )
        return nn, neuralnet_py.neuralnet(formula, frame, seed=7, **arguments)

    return train


@pytest.fixture
def assert_same_runs(r):
    def check(nn, fit):
        runs = from_r_value(r("unclass(neuralnetc::runs(nn))", nn=nn))
        assert runs["outcome"] == [run.outcome for run in fit.runs]
        for name in ("steps", "error", "reached.threshold"):
            ours = [getattr(run, name.replace(".", "_")) for run in fit.runs]
            assert same_bytes(runs[name], np.array(ours)), name
        for theirs, run in zip(runs["weights"], fit.runs, strict=True):
            fixed_at_zero = [
                np.where(np.isnan(a) & (b == 0), 0, a)
                for a, b in zip(theirs, run.weights, strict=True)
            ]
            assert same_bytes(fixed_at_zero, run.weights)

    return check


def test_both_list_the_same_algorithms_and_kernels(r):
    assert list(r("unique(neuralnetc::algorithms()$algorithm)")) == list(neuralnet_py.algorithms())
    assert tuple(r("neuralnetc::kernels()")) == neuralnet_py.kernels()
    assert len(NEW_ALGORITHMS) >= 8


@pytest.mark.parametrize(
    "arguments",
    [
        {"hidden": (4, 3)},
        {"hidden": 3, "act_fct": "tanh", "exclude": [2, 5], "constant_weights": 0.5},
        {"hidden": 0, "linear_output": False, "err_fct": "ce", "threshold": 0.5},
    ],
    ids=["deep", "excluded", "ce"],
)
@pytest.mark.parametrize("algorithm", NEW_ALGORITHMS)
def test_new_algorithms_and_their_traces(frame, both, assert_same_runs, r, algorithm, arguments):
    options = {"algorithm": algorithm, "rep": 2, "stepmax": 300, "trace": "weights"}
    nn, fit = both("flag ~ a + b + size", frame, **options, **arguments)
    assert_same_runs(nn, fit)
    trace = from_r_value(r("as.list(neuralnetc::training_trace(nn, 2))", nn=nn))
    ours = fit.runs[1].trace
    assert list(trace) == [name.replace("_", ".") for name in ours.columns]
    assert same_bytes(np.column_stack(list(trace.values())), ours.to_numpy())


@pytest.mark.parametrize("algorithm", [*NEURALNETS, "arcprop"])
@pytest.mark.parametrize(
    "functions",
    [
        {"act_fct": "relu"},
        {"act_fct": "softplus"},
        {"act_fct": "relu", "output_act_fct": "logistic"},
        {"act_fct": "tanh", "output_act_fct": "softplus"},
    ],
    ids=lambda functions: "-".join(functions.values()),
)
def test_new_activations(frame, both, assert_same_runs, functions, algorithm):
    options = {"algorithm": algorithm, "hidden": (5, 2), "stepmax": 300, "learningrate": 0.002}
    assert_same_runs(*both("y ~ a + b + size", frame, **options, **functions))


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_formula_gives_one_network(frame, both, assert_same_runs, r, formula):
    with bridge.r_arithmetic():
        nn, fit = both(formula, frame, hidden=2, stepmax=50)
    assert list(r("nn$model.list$variables", nn=nn)) == fit.input_names
    assert list(r("nn$model.list$response", nn=nn)) == fit.output_names
    assert same_bytes(from_r_value(r("nn$covariate", nn=nn)), fit.covariate)
    assert_same_runs(nn, fit)


@pytest.fixture
def assert_files_cross(r, tmp_path):
    """Each language loads the other's file, and predicts what it does from its own fit."""

    def check(nn, fit, newdata, types=("response",)):
        from_python, from_r = tmp_path / "python.json", tmp_path / "r.json"
        fit.save(from_python)
        r("neuralnetc::write_model(nn, path)", nn=nn, path=str(from_r))
        in_r = r("neuralnetc::read_model(path)", path=str(from_python))
        in_python = neuralnet_py.load(from_r)
        assert r("identical(a$weights, b$weights, num.eq = FALSE)", a=in_r, b=nn)[0]
        assert same_bytes(in_python.weights, fit.weights)
        assert in_python.weight_names == fit.weight_names
        for kind in types:
            # R's "prob" has a column for each output, and Python's one for each class.
            predict = {
                "response": "predict(nn, new)",
                "class": "as.character(predict(nn, new, type = 'class'))",
                "prob": "neuralnetc:::level_shares(nn, predict(nn, new))",
            }[kind]
            theirs = [from_r_value(r(predict, nn=each, new=newdata)) for each in (nn, in_r)]
            ours = [each.predict(newdata, type=kind) for each in (fit, in_python)]
            if kind == "class":
                ours = [list(map(str, classes)) for classes in ours]
            assert all(same_bytes(theirs[0], other) for other in [theirs[1], *ours]), kind

    return check


@pytest.mark.parametrize("formula", FORMULAS)
def test_a_model_file_crosses(frame, both, assert_files_cross, formula):
    is_categorical = formula.partition(" ~")[0] in ("kind", "grade", "colour", "factor(count)")
    types = ("response", "class", "prob") if is_categorical else ("response",)
    with bridge.r_arithmetic():
        nn, fit = both(formula, frame, hidden=2, threshold=1.0)
        assert_files_cross(nn, fit, frame.iloc[20:3:-1, ::-1], types)


def test_dates_cross(frame, assert_files_cross, r):
    days = np.arange(60) - 30
    nn = r(
        """set.seed(7)
        frame$day <- .Date(days)
        neuralnetc::neuralnet(y ~ a + day, frame, threshold = 1)""",
        frame=frame,
        days=days,
    )
    dated = frame.assign(day=pd.to_datetime(days, unit="D"))
    with bridge.r_arithmetic():
        fit = neuralnet_py.neuralnet("y ~ a + day", dated, threshold=1, seed=7)
        assert_files_cross(nn, fit, dated)


HOSTILE_NAMES = [
    "my column",
    'say "hi"',
    "it's",
    "back`tick",
    "ends in \\",
    "a + b",
    "two\nlines",
    "größe 大",
    "if",
    "file.create('hacked')",
    "`+file.create('hacked')+`",
    "\\`+file.create('hacked')+\\`",
    "');file.create('hacked');('",
    "__import__('os').mkdir('hacked')",
]


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_a_hostile_name_stays_a_name(
    frame, both, assert_files_cross, r, tmp_path, monkeypatch, name
):
    monkeypatch.chdir(tmp_path)
    levels = np.where(frame["flag"], name, "~")
    data = pd.DataFrame({"y": frame["y"], name: frame["a"], f"{name}2": levels})
    quoted = "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"
    for formula, inputs in [
        ("y ~ .", [name, f"{name}2~"]),
        (f"y ~ {quoted}", [name]),
        (f"{quoted} ~ y", ["y"]),
    ]:
        with bridge.r_arithmetic():
            nn, fit = both(formula, data, threshold=1.0)
            assert_files_cross(nn, fit, data)
        assert list(r("nn$model.list$variables", nn=nn)) == fit.input_names == inputs
        assert bridge.compare(formula, data, threshold=1.0).identical
        assert bridge.from_r(bridge.to_r(fit, data)).weight_names == fit.weight_names
    assert not (tmp_path / "hacked").exists()

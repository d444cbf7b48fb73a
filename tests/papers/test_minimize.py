"""`minimize`, by itself and as a method of SciPy's."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from objectives import bowl, recording, wavy_bowl, with_rate
from scipy import optimize

from neuralnet_py import algorithms, minimize, train


def shifted_bowl(x, centre):
    return bowl(x - centre)


def test_the_result_has_scipys_fields_and_describes_one_point():
    noting, points = recording(bowl)
    result = minimize(noting, [1, -2], threshold=1e-8)
    assert (result.success, result.status, result.outcome) == (True, 0, "threshold")
    assert np.abs(result.jac).max() <= 1e-8
    assert (result.fun, result.jac.tolist()) == (bowl(result.x)[0], bowl(result.x)[1].tolist())
    assert result.nfev == result.njev == result.nit + 1 == len(points)
    assert result["message"] in repr(result)
    assert pickle.loads(pickle.dumps(result)).x.tolist() == result.x.tolist()
    assert not hasattr(result, "trace")


@pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")
@pytest.mark.parametrize("algorithm", ["rprop+", "rprop-", "sag", "slr", "backprop"])
def test_it_takes_the_steps_that_train_takes(algorithm):
    def line_error(weights):
        left, right = weights[0] - weights[1] + 1, weights[0] + weights[1] - 1
        return (left * left + right * right) / 2, [left + right, right - left]

    options = {"algorithm": algorithm, "learningrate": 0.1, "stepmax": 500}
    result = minimize(line_error, [0.8, 1.8], **options)
    (run,) = train([-1, 1], [-1, 1], 0, startweights=[0.8, 1.8], **options).runs
    assert (result.x.tolist(), result.nfev) == (run.flat_weights.tolist(), run.steps)
    assert ("stalled" in result.message) == run.stalled


@pytest.mark.parametrize("algorithm", algorithms())
def test_scipy_gets_the_result_of_a_direct_call(algorithm):
    objective, options = wavy_bowl(1, 3), with_rate(algorithm)
    direct = minimize(objective, [1, 2, 3], threshold=1e-3, stepmax=31, **options)
    for fun, jac in [(objective, True), (lambda x: objective(x)[0], lambda x: objective(x)[1])]:
        result = optimize.minimize(
            fun, [1, 2, 3], method=minimize, jac=jac, tol=1e-3, options=options | {"maxiter": 30}
        )
        assert (result.x.tolist(), result.nfev) == (direct.x.tolist(), direct.nfev)


@pytest.mark.parametrize("args", [(3.0,), 3.0])
def test_args_reach_the_objective_and_its_gradient(args):
    apart = {"fun": lambda x, c: shifted_bowl(x, c)[0], "jac": lambda x, c: shifted_bowl(x, c)[1]}
    for result in (minimize(shifted_bowl, 0, args=args), minimize(x0=0, args=args, **apart)):
        assert result.x == pytest.approx([3], abs=0.01)


def test_it_serves_basinhopping():
    options = {"method": minimize, "jac": True}
    result = optimize.basinhopping(bowl, [1.0, 1.0], niter=3, minimizer_kwargs=options)
    assert result.fun < 1e-4


@pytest.mark.parametrize(
    "unsupported",
    [
        {"bounds": [(0, 1)]},
        {"bounds": optimize.Bounds(0, 1)},
        {"constraints": {"type": "eq", "fun": sum}},
        {"hess": np.diag},
        {"hessp": np.dot},
        {"jac": None},
        {"jac": "2-point"},
    ],
)
def test_what_it_cannot_honour_is_refused(unsupported):
    with pytest.raises(ValueError, match=f"'{next(iter(unsupported))}'"):
        optimize.minimize(bowl, [0.5], method=minimize, **{"jac": True} | unsupported)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"x0": []}, "x0"),
        ({"x0": [1, np.nan]}, "x0"),
        ({"x0": [[1, 2]]}, "x0"),
        ({"x0": ["a"]}, "x0"),
        ({"fun": 3}, "fun"),
        ({"fun": lambda x: 1.0}, "a value and a gradient"),
        ({"fun": lambda x: (x, x)}, "fun"),
        ({"fun": lambda x: (None, x)}, "fun"),
        ({"fun": lambda x: (1.0, 1.0)}, "gradient"),
        ({"fun": lambda x: (1.0, x[:1])}, "gradient"),
        ({"fun": lambda x: (1.0, x * 1j)}, "gradient"),
        ({"algorithm": "adam"}, "algorithm"),
        ({"algorithm": "jacobs", "control": {"tolerance": 0.1}}, "tolerance"),
        ({"control": {"pass": "exact"}}, "pass"),
        ({"exclude": [0]}, "exclude"),
        ({"exclude": [3]}, "exclude"),
        ({"exclude": [1, 2]}, "exclude"),
        ({"exclude": [True]}, "exclude"),
        ({"maxiter": -1}, "maxiter"),
        ({"maxiter": 5, "stepmax": 5}, "maxiter"),
        ({"tol": "tight"}, "tol"),
        ({"callback": 1}, "callback"),
    ],
)
def test_bad_input_is_named(arguments, named):
    with pytest.raises((TypeError, ValueError), match=named):
        minimize(**{"fun": bowl, "x0": [1, 2]} | arguments)


@pytest.mark.parametrize("kind", [KeyError, TypeError, StopIteration, KeyboardInterrupt])
def test_an_exception_in_the_objective_comes_through_unchanged(kind):
    exception = kind("mine")

    def failing(x):
        if x[0] < 0.75:
            raise exception
        return bowl(x)

    with pytest.raises(kind) as caught:
        minimize(failing, [1.0], callback=lambda x: None)
    assert caught.value is exception


def test_callbacks_see_every_point_after_the_first():
    noting, points = recording(bowl)
    plain, rich = [], []
    minimize(noting, [1, 2], callback=plain.append)
    minimize(bowl, [1, 2], callback=lambda intermediate_result: rich.append(intermediate_result))
    assert [x.tolist() for x in plain] == [seen.x.tolist() for seen in rich] == points[1:]
    assert [seen.fun for seen in rich] == [bowl(x)[0] for x in plain]


def test_a_callback_stops_the_run_at_the_point_that_it_saw():
    objective = wavy_bowl(0, 3)
    everything = minimize(objective, [1, 2, 3], trace="weights")
    assert everything.rejections > 0
    for _, row in everything.trace[1:-1].iterrows():
        point = row[["x1", "x2", "x3"]].tolist()

        def stop(x, point=point):
            if x.tolist() == point:
                raise StopIteration

        result = minimize(objective, [1, 2, 3], callback=stop)
        assert (result.status, result.success, result.outcome) == (99, False, "running")
        assert (result.x.tolist(), result.fun, result.jac.tolist()) == (point, *objective(point))


def test_the_callers_functions_may_overwrite_what_they_are_given():
    def scribbling(x):
        answer = bowl(x)
        x[:] = np.nan
        return answer

    start = np.array([1.0, 2.0])
    result = minimize(scribbling, start, callback=scribbling)
    assert result.x.tolist() == minimize(bowl, [1, 2]).x.tolist()
    assert start.tolist() == [1, 2]


@pytest.mark.parametrize("exclude", [2, [2, 2], [False, True, False]])
def test_excluded_coordinates_stay_at_their_start(exclude):
    result = minimize(bowl, [1, 2, 3], exclude=exclude)
    assert result.success
    assert result.x[1] == 2


@pytest.mark.parametrize("answer", [(np.nan, [1.0]), (1.0, [np.nan]), (np.inf, [0.0])])
def test_a_non_finite_answer_is_never_a_success(answer):
    result = minimize(lambda x: answer, [1.0])
    assert (result.outcome, result.success, result.status) == ("non-finite", False, 3)


def test_it_does_not_load_scipy():
    program = (
        "import sys, neuralnet_py;"
        "assert neuralnet_py.minimize(lambda x: (x @ x, 2 * x), [1]).success;"
        "assert 'scipy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def barrier(x):
    with np.errstate(all="ignore"):
        return x[0] - 0.01 * np.log(x[0]), 1 - 0.01 / x


@pytest.mark.parametrize("algorithm", ["arcprop", "lbfgs"])
def test_a_rule_that_can_backs_off_from_where_the_objective_is_undefined(algorithm):
    result = minimize(barrier, [0.55], algorithm)
    assert (result.success, result.x[0]) == (True, pytest.approx(0.01, rel=0.02))


@pytest.mark.parametrize("algorithm", ["rprop+", "rprop-", "irprop+", "sag"])
def test_no_rule_ends_where_the_objective_is_undefined(algorithm):
    result = minimize(barrier, [0.55], algorithm)
    assert result.x[0] > 0
    assert (result.fun, result.jac[0]) == (barrier(result.x)[0], barrier(result.x)[1][0])


def test_it_keeps_scipys_contract_for_a_custom_method(capsys):
    call = {"fun": bowl, "x0": [1, 2], "method": minimize, "jac": True}
    result = optimize.minimize(**call, callback=max, tol=1, options={"gtol": 1e-6, "disp": True})
    assert isinstance(result, optimize.OptimizeResult)
    assert np.abs(result.jac).max() <= 1e-6
    assert result.message in capsys.readouterr().out
    with pytest.warns(UserWarning, match=r"Unknown solver options.*: 'ftol'\.$"):
        assert optimize.minimize(**call, options={"ftol": 1, "workers": None}).success

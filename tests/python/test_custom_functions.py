import numpy as np
import pytest
from scipy import special

from neuralnet_py import FitWarning, neuralnet, train

RELU = (lambda x: np.maximum(x, 0), lambda x: x > 0)
SSE = (lambda o, y: 0.5 * ((y - o) * (y - o)), lambda o, y: o - y)


@pytest.mark.parametrize(
    ("custom", "built_in"),
    [
        ({"act_fct": RELU}, {"act_fct": "relu", "control": {"pass": "exact"}}),
        ({"err_fct": SSE}, {}),
        ({"output_act_fct": (lambda x: x, lambda x: 1)}, {}),
    ],
)
def test_a_copy_of_a_built_in_function_gives_its_bytes(frame, fingerprint, custom, built_in):
    options = {"hidden": (4, 3), "seed": 2, "rep": 2, "threads": 2, "threshold": 0.1}
    ours, theirs = (neuralnet("y + c ~ a + b", frame, **options, **f) for f in (custom, built_in))
    assert ours.runs[0].steps > 10
    assert fingerprint(ours) == fingerprint(theirs)
    assert (ours.predict(frame) == theirs.predict(frame)).all()


def test_functions_may_change_their_arguments(frame, fingerprint):
    def slope(outputs, targets):
        targets -= outputs
        return -targets

    fit = neuralnet("y ~ a", frame, err_fct=(SSE[0], slope), seed=1)
    assert fingerprint(fit) == fingerprint(neuralnet("y ~ a", frame, seed=1))


@pytest.mark.parametrize("argument", ["act_fct", "output_act_fct", "err_fct"])
@pytest.mark.parametrize("failing", [0, 1])
def test_an_exception_comes_through_unchanged(xor, argument, failing):
    error = LookupError("mine")

    def fail(*_):
        raise error

    functions = list(SSE if argument == "err_fct" else RELU)
    functions[failing] = fail
    with pytest.raises(LookupError) as caught:
        neuralnet("y ~ .", xor, **{argument: functions}, seed=1)
    assert caught.value is error
    assert caught.traceback[-1].name == "fail"
    assert neuralnet("y ~ .", xor, 3, seed=42).converged


@pytest.mark.parametrize("wrong", [np.sum, np.transpose, str, lambda x: None, lambda x: x * 1j])
def test_a_wrong_result_names_the_argument(xor, wrong):
    with pytest.raises(ValueError, match="'act_fct' must return one number for each"):
        neuralnet("y ~ .", xor, 2, act_fct=(wrong, RELU[1]))


def test_a_lone_function_is_told_how_to_pass_its_derivative(xor):
    with pytest.raises(TypeError, match=r"act_fct=\(function, derivative\)"):
        neuralnet("y ~ .", xor, act_fct=np.tanh)


def test_a_function_may_itself_use_a_fit(xor):
    inner = train([0, 1], [0, 1], 0, startweights=[0, 1])
    identity = (lambda x: inner.predict(x.ravel()).reshape(x.shape), lambda x: 1)
    fit = neuralnet("y ~ .", xor, act_fct=identity, seed=1)
    assert (fit.predict() == neuralnet("y ~ .", xor, act_fct="linear", seed=1).predict()).all()


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("name", ["act_fct", "output_act_fct"])
def test_an_activation_that_mixes_elements_is_refused(frame, name, axis):
    def shares(z):
        return np.exp(z) / np.exp(z).sum(axis, keepdims=True)

    with pytest.raises(ValueError, match=f"'{name}' must act on each element alone.*softmax"):
        neuralnet("kind ~ a", frame, 2, **{name: (shares, shares)})


@pytest.mark.filterwarnings("error")
def test_a_derivative_in_terms_of_the_output_gets_a_warning(frame):
    options = {"hidden": 2, "threshold": 1e9}
    with pytest.warns(FitWarning, match="is not its slope"):
        neuralnet("y ~ a", frame, act_fct=(special.expit, lambda a: a * (1 - a)), **options)
    neuralnet("y ~ a", frame, act_fct=(np.tanh, lambda z: 1 - np.tanh(z) ** 2), **options)

import pickle

import pytest

from neuralnet_py import algorithms, neuralnet

pytestmark = pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")


@pytest.mark.parametrize("algorithm", algorithms())
def test_resuming_gives_the_bytes_of_one_run(frame, fingerprint, algorithm):
    options = {"algorithm": algorithm, "exclude": 2, "rep": 3, "seed": 1}
    options |= {"trace": "weights", "likelihood": True}
    if algorithm == "backprop":
        options["learningrate"] = 0.01
    whole = neuralnet("y ~ a + f", frame, 2, stepmax=200, **options)
    first = neuralnet("y ~ a + f", frame, 2, stepmax=2, **options)
    resumed = pickle.loads(pickle.dumps(first.resume(30))).resume(200)
    assert fingerprint(resumed) == fingerprint(whole)
    assert resumed.summary().equals(whole.summary())
    assert resumed.runs[0].trace.equals(whole.runs[0].trace)
    assert first.runs[0].steps <= 2


def test_later_changes_to_the_callers_objects_do_not_count(frame, fingerprint):
    limits = [1e-6, 1]
    whole = neuralnet("y ~ a", frame, learningrate_limit=limits, seed=1)
    first = neuralnet("y ~ a", frame, learningrate_limit=limits, seed=1, stepmax=3)
    limits[1] = 0.01
    frame.loc[:, "a"] = 0.0
    assert fingerprint(first.resume(1e5)) == fingerprint(whole)

"""lifesign's text is neuralnet's, but for the time taken."""

import re

import pytest
from checks import Reference, assert_parity, python_fit
from configurations import ALGORITHMS, draw

from neuralnet_py import bridge
from neuralnet_py.bridge._values import from_r_value


def untimed(text):
    return re.sub("time: .*", "", text)


@pytest.fixture(scope="module", params=["minimal", "full"])
def references(request):
    calls = [draw("ordinary", name, seed) for name in ALGORITHMS for seed in range(500, 508)]
    for call in calls:
        call.arguments |= {"lifesign": request.param, "lifesign_step": 7 + call.seed % 3}
    return [each for each in map(Reference, calls) if "failure" not in each.parts]


def said(reference):
    attempt = dict(zip(reference.attempt.names, reference.attempt, strict=True))
    return "".join(from_r_value(attempt["messages"]))


def test_in_r(references):
    assert_parity(references, "R")
    text = "".join(map(said, references))
    assert all(word in text for word in ("\terror: ", "\taic: ", "stepmax\tmin thresh: "))


def test_in_python(references, capsys):
    for reference in references:
        with bridge.r_arithmetic():
            python_fit(reference.call)
        assert untimed(capsys.readouterr().err) == untimed(said(reference))

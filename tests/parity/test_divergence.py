"""Where neuralnet stops on a NaN we end the run, and until then we agree."""

import pytest
from checks import FRONTS, Reference, assert_parity
from configurations import draw


@pytest.mark.parametrize("front", FRONTS)
@pytest.mark.parametrize("kind", ["ordinary", "saturating"])
def test_backprop_with_too_large_a_rate(kind, front):
    calls = [draw(kind, "backprop", seed) for seed in range(600, 630)]
    for call in calls:
        call.arguments |= {"learningrate": 5.0, "linear_output": True, "err_fct": "sse"}
    references = [Reference(call) for call in calls]
    assert 3 <= sum(each.parts["diverged"].item() for each in references) < len(calls)
    assert_parity(references, front)

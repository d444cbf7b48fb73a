"""A verdict follows from its figures, and is never kinder than they are."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from neuralnet_py.reproduce import figure5, shocking
from neuralnet_py.reproduce.evidence import all_of, percent


def verdict(claims, words):
    (claim,) = (claim for claim in claims if words in claim.text)
    return claim.holds


@pytest.mark.parametrize(("hits", "count"), [(0, 50), (68, 100), (640, 1000), (20, 20)])
def test_the_interval_is_wilsons(hits, count):
    found = percent(hits / count, count)
    expected = stats.binomtest(hits, count).proportion_ci(method="wilson")
    assert (found.low, found.high) == pytest.approx(100 * np.array(expected))


def test_one_failure_outweighs_any_doubt_and_one_doubt_any_success():
    assert [all_of(found) for found in ([True, None, False], [True, None], [True])] == [
        False,
        None,
        True,
    ]


@pytest.mark.parametrize(
    ("share", "starts", "expected"),
    [(68, 100, None), (64, 100, False), (64, 1000, False), (67, 1000, None), (70, 1000, True)],
)
def test_a_share_that_chance_could_explain_reproduces_nothing(share, starts, expected):
    cells = product(figure5.TABLE_1, ["steps", "ascents", "error", "generalisation"])
    table = pd.DataFrame(cells, columns=["problem", "measure"])
    table = table.assign(baseline_higher=share, higher=100 - share)
    runs = pd.DataFrame({"algorithm": ["arcprop"], "start": starts, "outcome": "budget"})
    claims = figure5.claims(table, runs)
    assert verdict(claims, "generalises") is expected
    assert verdict(claims, "terminates") is False
    assert not any("up to" in claim.measured for claim in claims)


def epochs_with(plain_failures, shocked_failures):
    """1000 nets that agree with the paper on epochs, and fail this often at each maximum rate."""
    columns = {}
    for (mri, mrs), (at, rate) in product(
        [shocking.PLAIN, *shocking.SHOCKS], enumerate(shocking.MAX_RATES)
    ):
        epochs = np.linspace(1000, 2000, 1000) / rate * (1 + (10 / mri + mrs if mri else 0))
        epochs[: (shocked_failures if mri else plain_failures)[at]] = np.nan
        columns[mri, mrs, rate] = epochs
    return pd.DataFrame(columns).rename_axis(columns=["mri", "mrs", "max_rate"])


def test_figures_like_the_papers_reproduce_its_claims():
    xor = shocking.xor_claims("XOR", epochs_with([2, 10, 20, 33], [1, 5, 10, 21]))
    xop = shocking.xop_claims(epochs_with([60] * 4, [0] * 4))
    assert {claim.holds for claim in xor + xop} == {True}


@pytest.mark.parametrize(
    ("plain", "shocked", "rise", "cut"),
    [
        ([3, 0, 7, 59], [4, 0, 3, 39], False, True),
        ([1, 2, 3, 4], [0, 0, 0, 3], None, None),
        ([0, 0, 0, 0], [0, 0, 0, 0], False, False),
    ],
)
def test_failures_are_judged_at_every_rate(plain, shocked, rise, cut):
    claims = shocking.xor_claims("XOR", epochs_with(plain, shocked))
    assert (verdict(claims, "failures rise"), verdict(claims, "cuts")) == (rise, cut)


def test_shocks_cannot_remove_failures_that_never_happen():
    assert verdict(shocking.xop_claims(epochs_with([0] * 4, [0] * 4)), "removes") is False

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from neuralnet_py import neuralnet


@pytest.fixture
def noisy():
    random = np.random.default_rng(2)
    a, b, noise = random.normal(size=(3, 300))
    return pd.DataFrame({"a": a, "b": b, "y": np.tanh(2 * a) + 0.3 * noise * (1 + b**2)})


def test_a_weighted_linear_fit_has_least_squares_robust_intervals(noisy):
    weights = np.resize([1.0, 2.0, 0.0], 300)
    fit = neuralnet(
        "y ~ a + b", noisy, 0, threshold=1e-7, sample_weight=weights, scale=True, seed=1
    )
    design = np.column_stack([np.ones(300), noisy.a, noisy.b])
    bread = np.linalg.inv(design.T * weights @ design)
    estimate = bread @ (design.T * weights) @ noisy.y.to_numpy()
    misses = noisy.y.to_numpy() - design @ estimate
    scores = design * (weights * misses)[:, None]
    covariance = bread @ scores.T @ scores @ bread
    assert np.allclose(fit.covariance(), covariance, rtol=1e-5, atol=0)
    table = fit.confidence_intervals(alpha=0.1)
    assert list(table.index) == fit.weight_names
    limits = stats.norm.interval(0.9, estimate, np.sqrt(covariance.diagonal()))
    assert np.allclose([table.lower, table.upper], limits)
    nic = weights @ misses**2 / 2 + np.trace(scores.T @ scores @ bread)
    assert table.attrs["nic"] == pytest.approx(nic)


def test_a_fixed_weight_has_no_interval(noisy):
    fit = neuralnet("y ~ a + b", noisy, exclude=3, seed=1)
    assert list(fit.confidence_intervals().lower.isna()) == [False, False, True, False, False]
    assert not fit.covariance().iloc[2].any()


def test_what_has_no_intervals_is_refused_by_name(noisy, untrained):
    with pytest.raises(ValueError, match="do not identify"):
        untrained("y ~ a + I(2 * a)", noisy, hidden=0).confidence_intervals()
    with pytest.raises(ValueError, match="at most 5000"):
        untrained("y ~ a", noisy, hidden=[1000, 1000]).covariance()
    with pytest.raises(ValueError, match="'alpha'"):
        untrained("y ~ a", noisy).confidence_intervals(95)
    with pytest.raises(ValueError, match="rep=0"):
        untrained("y ~ a", noisy, rep=2).confidence_intervals(rep="mean")

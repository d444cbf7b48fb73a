"""The curve of a cross-validation."""

from .._support.optional import extra
from .plots import _axes
from .search import Search

with extra("plot"):
    from matplotlib.axes import Axes


def plot_search(search: Search, ax: Axes | None) -> Axes:
    ax = _axes(ax)
    for hidden, rows in search.table.sort_values("decay").groupby("hidden", sort=False):
        label = f"hidden: {', '.join(map(str, hidden)) or 0}"
        ax.errorbar(rows.decay, rows.loss, rows.standard_error, marker=".", capsize=2, label=label)
    best = search.decay[search.best], search.loss[search.best]
    ax.plot(*best, "o", color="black", fillstyle="none", markersize=12, label="chosen")
    ax.axhline(search.linear_loss, color="0.4", linestyle="--", label="no hidden layer")
    # A constant is usually so much worse that its line would flatten the curve.
    limits = ax.get_ylim()
    constant = f"a constant ({search.constant_loss:.3g})"
    ax.axhline(search.constant_loss, color="0.4", linestyle=":", label=constant)
    if min(search.decay) > 0:
        ax.set_xscale("log")
    else:
        smallest = min(filter(None, search.decay), default=1)
        ax.set_xscale("symlog", linthresh=smallest)
    ax.set(xlabel="Decay", ylabel=f"{search.folds}-fold {search.measure}", ylim=limits)
    ax.legend()
    return ax

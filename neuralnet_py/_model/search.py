"""What `cv_neuralnet` tried."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Search:
    """The cross-validation that chose a fit's size and decay.

    Attributes:
        hidden, decay, loss, standard_error: An entry for each candidate; see `table`.
        best: The position of the candidate that was chosen.
        measure: What the losses are: "log loss" or "RMSE".
        constant_loss: The cross-validated loss of predicting a constant.
        linear_loss: That of a network with no hidden layer.
        folds: The number of folds.
        fold: Each training row's fold, from 0. None in a loaded model.
    """

    hidden: tuple[tuple[int, ...], ...]
    decay: tuple[float, ...]
    loss: tuple[float, ...]
    standard_error: tuple[float, ...]
    best: int
    measure: str
    constant_loss: float
    linear_loss: float
    folds: int
    fold: NDArray[np.int32] | None = None

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each candidate, with its cross-validated loss and its standard error."""
        import pandas as pd

        names = ("hidden", "decay", "loss", "standard_error")
        return pd.DataFrame({name: getattr(self, name) for name in names})

    def __repr__(self) -> str:
        return (
            f"{self.folds}-fold {self.measure} {self.loss[self.best]:.4g} "
            f"(standard error {self.standard_error[self.best]:.2g}); "
            f"no hidden layer {self.linear_loss:.4g}, a constant {self.constant_loss:.4g}"
        )

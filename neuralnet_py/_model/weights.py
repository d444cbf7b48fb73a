"""Lists of weights that are views of a run's one vector."""

from typing import Any, NoReturn, TypeVar

import numpy as np

from .._support import arguments

Item = TypeVar("Item")


class WeightViews(list[Item]):
    """Assigning an item writes into the weights, as assigning to one of its elements does."""

    def __setitem__(self, key: Any, value: Any) -> None:
        old, new = (self[key], value) if isinstance(key, slice) else ([self[key]], [value])
        for view, weights in _paired(old, new):
            view[...] = weights

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("A fit's layers cannot be added, removed or moved. Edit a list() of them.")

    append = extend = insert = pop = remove = clear = reverse = _refuse
    __delitem__ = __iadd__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def _paired(old: Any, new: Any) -> list[tuple[Any, Any]]:
    """Pair each view with a copy of its new weights, so that a misfit changes none of them."""
    if isinstance(old, list):
        if len(new) != len(old):
            raise ValueError(f"The weights have {len(old)} item(s), not {len(new)}.")
        return [pair for parts in zip(old, new, strict=True) for pair in _paired(*parts)]
    if np.shape(new) != old.shape:
        raise ValueError(f"These weights have the shape {old.shape}, not {np.shape(new)}.")
    return [(old, arguments.array("weights", new))]

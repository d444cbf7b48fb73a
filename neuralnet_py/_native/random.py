"""Standard normal draws: for a whole-number seed, those of R's `set.seed` and `rnorm`."""

import itertools
import random
from functools import cache
from statistics import NormalDist
from typing import Any, Protocol, TypeAlias, cast

import numpy as np
from numpy.typing import NDArray

from .._support import arguments
from . import host
from .core import Floats

Seed: TypeAlias = "int | np.random.Generator | None"

_STATE_WORDS = 624
_DROPPED_WORDS = 51
_BLOCK = 65536
_LARGEST_SEED = 2**31 - 1
_SMALLEST_UNIFORM = 0.5 / (2**32 - 1)


class Normals(Protocol):
    def standard_normal(self, size: int, /) -> Floats: ...


def generator(seed: Any) -> Normals:
    """Give the stream that a `seed` stands for. A generator stands for itself."""
    if hasattr(seed, "standard_normal"):
        return cast(Normals, seed)
    return np.random.default_rng() if seed is None else _RNormals(seed)


class _RNormals:
    def __init__(self, seed: object) -> None:
        self._seed = arguments.whole("seed", seed, -_LARGEST_SEED, _LARGEST_SEED)
        self._twister, self._drawn = _twister(self._seed), 0

    def standard_normal(self, size: int, /) -> Floats:
        if lent := host.current.get().normals:
            self._drawn += size
            return lent(self._seed, self._drawn)[self._drawn - size :]
        sizes = (min(_BLOCK, size - at) for at in range(0, size, _BLOCK))
        blocks = (_probabilities(self._twister, count) for count in sizes)
        # Python and R both take quantiles by Wichura's AS 241.
        quantiles = map(NormalDist().inv_cdf, itertools.chain.from_iterable(blocks))
        return np.fromiter(quantiles, np.float64, size)


def _twister(seed: int) -> random.Random:
    """Fill the Mersenne Twister as R does, from s <- 69069 s + 1 modulo 2^32."""
    multipliers, increments = _congruential_steps()
    state = multipliers * np.uint32(seed % 2**32) + increments
    twister = random.Random(0)
    twister.setstate((3, (*state.tolist(), _STATE_WORDS), None))
    return twister


@cache
def _congruential_steps() -> tuple[NDArray[np.uint32], NDArray[np.uint32]]:
    """Give a and c such that the k-th word of the state is a[k] s + c[k]."""
    factors = np.full(_DROPPED_WORDS + _STATE_WORDS, 69069, np.uint32)
    powers = np.cumprod(factors, dtype=np.uint32)
    sums = np.cumsum(powers, dtype=np.uint32) - powers + np.uint32(1)
    return powers[_DROPPED_WORDS:], sums[_DROPPED_WORDS:]


def _probabilities(twister: random.Random, count: int) -> list[float]:
    """Join two uniforms into each probability, since one has too few bits for the tails."""
    words = np.frombuffer(twister.randbytes(8 * count), "<u4")
    uniforms = np.maximum(words * 2.0**-32, _SMALLEST_UNIFORM)
    joined: list[float] = ((np.floor(2**27 * uniforms[::2]) + uniforms[1::2]) / 2**27).tolist()
    return joined

"""The data sets and networks that are timed."""

import itertools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from neuralnet_py.bridge._session import r_code
from neuralnet_py.bridge._values import from_r_value
from neuralnet_py.reproduce.proben1 import read_proben1

Matrix = NDArray[np.float64]
R_FILE = Path(__file__).with_name("timing.R")
PROBEN1_NETS = {"cancer1": (4, 2), "diabetes1": (2, 2), "gene2": (4, 2), "thyroid1": (4,)}


@dataclass(frozen=True)
class Workload:
    name: str
    x: Matrix
    y: Matrix
    hidden: tuple[int, ...]
    linear_output: bool = False

    @property
    def sizes(self) -> tuple[int, ...]:
        return self.x.shape[1], *self.hidden, self.y.shape[1]

    @property
    def net(self) -> str:
        return "-".join(map(str, self.sizes))

    @property
    def flops_a_step(self) -> int:
        """Those of the matrix products alone: forward, gradient and, but for layer 1, back."""
        layers = list(itertools.pairwise(self.sizes))
        products = sum(2 * (m + 1) * n for m, n in layers) + sum(m * n for m, n in layers[1:])
        return 2 * len(self.x) * products

    def call(self) -> dict[str, object]:
        inputs = [f"x{at}" for at in range(self.x.shape[1])]
        outputs = [f"y{at}" for at in range(self.y.shape[1])]
        return {
            "formula": f"{' + '.join(outputs)} ~ .",
            "data": pd.DataFrame(np.hstack([self.x, self.y]), columns=inputs + outputs),
            "hidden": self.hidden,
            "linear_output": self.linear_output,
        }


def generated(name: str, rows: int, sizes: tuple[int, ...], linear: bool, seed: int) -> Workload:
    """Make targets from a random tanh network and some noise."""
    random = np.random.default_rng(seed)
    x = random.uniform(size=(rows, sizes[0]))
    units = np.tanh((x - 0.5) @ random.normal(size=(sizes[0], 8)) * 4 / np.sqrt(sizes[0]))
    y = units @ random.normal(size=(8, sizes[-1])) / 3 + 0.1 * random.normal(size=(rows, sizes[-1]))
    return Workload(name, x, y if linear else (y > 0).astype(float), sizes[1:-1], linear)


XOR = Workload(
    "XOR",
    np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]),
    np.array([[0.0], [1], [1], [0]]),
    (2,),
    True,
)


def standard(proben1: Path | None) -> list[Workload]:
    """The nine main ones, or five of them without the PROBEN1 folder."""
    data = from_r_value(r_code(R_FILE)["r_data_sets"]())
    iris, infert, boston = data["iris"], data["infert"], data["boston"]
    scaled = (boston - boston.min(axis=0)) / np.ptp(boston, axis=0)
    workloads = [
        Workload("iris", iris[:, :4], np.eye(3)[iris[:, 4].astype(int) - 1], (3,)),
        Workload("infert", infert[:, :4], infert[:, 4:], (2,)),
        Workload("Boston scaled", scaled[:, :13], scaled[:, 13:], (5, 3), True),
        Workload("Boston raw", boston[:, :13], boston[:, 13:], (5, 3), True),
    ]
    for name, hidden in PROBEN1_NETS.items() if proben1 else ():
        problem = read_proben1(Path(proben1 or "") / f"{name}.dt")
        workloads.append(Workload(name, problem.train_inputs, problem.train_targets, hidden))
    return [*workloads, generated("generated", 20_000, (30, 32, 16, 1), True, seed=0)]


def random_shapes(seed: int, count: int = 8) -> list[Workload]:
    """Draw rows, inputs and widths log-uniformly."""
    random = np.random.default_rng(seed)

    def draw(lowest: int, highest: int) -> int:
        return round(np.exp(random.uniform(np.log(lowest), np.log(highest))))

    workloads = []
    for at in range(count):
        sizes = (draw(2, 80), *(draw(2, 40) for _ in range(draw(1, 3))), draw(1, 6))
        workloads.append(
            generated(f"shape {at + 1}", draw(30, 30_000), sizes, at % 2 == 0, seed + at)
        )
    return workloads


def hard_shapes() -> list[Workload]:
    """Wide, sparse and deep nets. The classes are those of a random linear model."""
    random = np.random.default_rng(0)

    def classes(x: Matrix, count: int) -> Matrix:
        scores = (x - x.mean(axis=0)) @ random.normal(size=(x.shape[1], count))
        return np.eye(count)[scores.argmax(axis=1)]

    pixels = 1.0 * random.integers(1, 256, (4000, 784)) * random.integers(2, size=(4000, 784))
    digits = classes(pixels, 10)
    words = 1.0 * (random.uniform(size=(3000, 600)) < 0.02)
    normal = random.normal(size=(2000, 10))
    signal = np.tanh(normal @ random.normal(size=(10, 4))) @ random.normal(size=(4, 1))
    response = signal + 0.1 * random.normal(size=signal.shape)
    return [
        Workload("pixels", pixels, digits, (128, 64)),
        Workload("pixels / 255", pixels / 255, digits, (128, 64)),
        Workload("pixels, small net", pixels, digits, (15,)),
        Workload("words", words, classes(words, 2)[:, :1], (20,)),
        Workload("wide", normal, response, (100, 100), True),
        Workload("deep", normal, response, (10,) * 8, True),
    ]

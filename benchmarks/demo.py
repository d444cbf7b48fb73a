"""Trains one network with neuralnet and with both our packages, and shows bytes and times."""

from .contest import race
from .table import duration, times
from .workloads import standard


def main() -> None:
    boston = next(it for it in standard(None) if it.name == "Boston scaled")
    print(f"Training a {boston.net} network on the Boston housing data, from seed 1...", flush=True)
    result = race(boston.call() | {"seed": 1, "threshold": 0.005})  # raises if a byte differs
    print(f"It converged in {result.steps} steps.\n")
    print(f"{'neuralnet':<22}{duration(result.neuralnet):>9}")
    for name, seconds in {
        "neuralnetc (R)": result.r,
        "neuralnet_py (Python)": result.python,
    }.items():
        assert seconds is not None
        ratio = times(result.neuralnet / seconds)
        print(f"{name:<22}{duration(seconds):>9}   {ratio} faster, identical bytes")


if __name__ == "__main__":
    main()

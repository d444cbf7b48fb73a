"""Each way to install the Python package, into an empty environment, followed by a fit.

pip fetches the declared dependencies, so these tests need a package index.
"""

import sys

import pytest

FIT = """
import shutil, sys
import pandas as pd
import neuralnet_py

assert neuralnet_py.__file__.startswith(sys.prefix) == (sys.argv[1] == "installed")
assert shutil.which("R") is None and shutil.which("Rscript") is None
xor = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1], "y": [0, 1, 1, 0]})
fit = neuralnet_py.neuralnet("y ~ a + b", xor, hidden=3, seed=1)
assert fit.predict(xor).round().ravel().tolist() == [0, 1, 1, 0]
print(fit.result_matrix.to_numpy().tobytes().hex())
"""

BRIDGE = """
from importlib.resources import files
import neuralnet_py.bridge

print(*sorted(file.name for file in files(neuralnet_py.bridge).iterdir()))
try:
    neuralnet_py.bridge.from_r(None)
except ImportError as error:
    print(error)
"""


@pytest.fixture
def python(run, tmp_path):
    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    return tmp_path / "venv" / "bin" / "python"


@pytest.fixture
def check_install(checkout, python, run, tmp_path):
    def check():
        without_r = {"cwd": tmp_path, "env": {"PATH": str(python.parent)}}
        expected = run(sys.executable, "-c", FIT, "here", cwd=checkout, env={"PATH": ""})
        assert run(python, "-c", FIT, "installed", **without_r) == expected
        assert "reproduce" in run(python.with_name("neuralnet-py"), "--help", **without_r)
        said = run(python, "-c", BRIDGE, **without_r)
        assert "pip install rpy2" in said
        r_files = {path.name for path in checkout.glob("neuralnet_py/bridge/*.R")}
        assert r_files == {word for word in said.split() if word.endswith(".R")}

    return check


def test_a_wheel_built_from_the_sdist(check_install, clone, python, run, tmp_path):
    # With neither --sdist nor --wheel, `build` makes the sdist and then the wheel from that.
    run(sys.executable, "-m", "build", "--outdir", "dist", clone, cwd=tmp_path)
    (wheel,) = tmp_path.glob("dist/*-abi3-*.whl")
    run(python, "-m", "pip", "install", "--no-compile", wheel, cwd=tmp_path)
    check_install()


def test_pip_from_git(check_install, clone, python, run, tmp_path):
    run(python, "-m", "pip", "install", "--no-compile", f"git+{clone.as_uri()}", cwd=tmp_path)
    check_install()

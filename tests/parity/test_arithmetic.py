"""The promise under each way that R can round."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from checks import FRONTS, Reference, assert_parity, python_fit, r, r_options
from configurations import ALGORITHMS, QUICK_KINDS, draw

from neuralnet_py.bridge._fields import field_agreement
from neuralnet_py.bridge._values import from_r_value

HERE = Path(__file__).parent

RECORD_NEURALNET = """
import pickle, sys
from checks import Reference
calls = pickle.load(sys.stdin.buffer)
pickle.dump([(each.call, each.parts) for each in map(Reference, calls)], sys.stdout.buffer)
"""

CHECK_WITHOUT_R = """
import pickle, sys
sys.modules["rpy2"] = None
from checks import field_agreement, python_fit
for call, real in pickle.load(sys.stdin.buffer):
    print(all(field_agreement(real, python_fit(call)).values()) or call)
"""


def calls(seeds):
    return [draw(kind, name, seed) for kind in QUICK_KINDS for name in ALGORITHMS for seed in seeds]


def test_the_blas_is_the_one_that_the_environment_names():
    (library,) = from_r_value(r("arithmetic"))["blas"]
    is_openblas = "openblas" in Path(library).resolve().name
    assert os.environ["NEURALNET_BLAS"] == ("openblas" if is_openblas else "netlib")


@pytest.mark.parametrize("matprod", ["default", "default.simd", "blas", "internal"])
def test_each_matprod(matprod):
    with r_options(matprod=matprod):
        references = [Reference(call) for call in calls([100])]
        for front in FRONTS:
            assert_parity(references, front)


def test_the_checks_notice_other_arithmetic():
    with r_options(matprod="internal"):
        reference = Reference(draw("ragged rows", "sag", 0))
    assert "runs$reached.threshold" in reference.check_r().differences
    assert not field_agreement(reference.parts, python_fit(reference.call))["reached.threshold"]


def test_python_without_r_equals_r_on_the_reference_blas(checkout):
    def run(command, given, env=None):
        done = subprocess.run(command, input=given, cwd=HERE, env=env, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    drawn = calls([200, 201])
    on_netlib = [checkout / "scripts/run", "netlib", "python", "-c", RECORD_NEURALNET]
    # The embedded R has put its own BLAS's folder on the library path.
    env = {name: value for name, value in os.environ.items() if name in ("PATH", "HOME")}
    recorded = run(on_netlib, pickle.dumps(drawn), env)
    bare = {"PATH": "", "PYTHONPATH": str(checkout)}
    verdicts = run([sys.executable, "-c", CHECK_WITHOUT_R], recorded, bare)
    assert verdicts.decode().splitlines() == ["True"] * len(drawn)

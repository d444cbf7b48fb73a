"""The promise where the C library, or R's use of it, is not what the core expects."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent

# In the checking mode a fit fails if it trusts a bound that does not hold.
CHECK = """
import json
from checks import FRONTS, Reference, assert_parity
from configurations import ALGORITHMS, draw
from neuralnet_py.bridge._arithmetic import r_host
from neuralnet_py.bridge._session import r_function

assert r_function("neuralnetc", "check_bytes")(1)[0]
trusted = []
for activation in ("logistic", "tanh"):
    calls = [draw("saturating", name, seed) for name in ALGORITHMS for seed in range(3)]
    for call in calls:
        call.arguments |= {"act_fct": activation, "err_fct": "sse"}
    references = list(map(Reference, calls))
    for front in FRONTS:
        assert_parity(references, front)
        outcomes = assert_parity(references, front, control={"pass": "check"})
        trusted += [activation] * any(outcome.checked_steps for outcome in outcomes)
print(json.dumps([r_host().findings, trusted]))
"""


@pytest.mark.parametrize(
    ("oddity", "findings", "keep_the_fast_pass"),
    [
        ("rough tanh", {"rough_tanh"}, ["logistic"]),
        ("rough exp", {"rough_exp", "unusual_exp"}, ["tanh"]),
        ("other exp", {"unusual_exp"}, ["logistic", "tanh"]),
        ("R's own functions", {"own_exp", "own_log", "own_tanh", "rough_tanh"}, ["logistic"]),
        ("flushed subnormals", {"unusual_rounding"}, []),
    ],
)
def test_a_surprise_costs_speed_and_no_bytes(oddity, findings, keep_the_fast_pass, tmp_path):
    library = tmp_path / "odd_host.so"
    flags = ["-O1", "-shared", "-fPIC", "-fno-builtin", "-Wall", "-Werror", f'-DODDITY="{oddity}"']
    sources = [HERE / "odd_host.c", "-ldl", "-lm"]
    subprocess.run([os.environ["CC"], *flags, *sources, "-o", library], check=True)
    done = subprocess.run(
        [sys.executable, "-c", CHECK],
        cwd=HERE,
        env=os.environ | {"LD_PRELOAD": str(library)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    found, trusted = json.loads(done.stdout.splitlines()[-1])
    assert set(found) - {"linear_exp", "own_loops"} == findings
    assert trusted == [activation for activation in keep_the_fast_pass for _ in ("R", "Python")]

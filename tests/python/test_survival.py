"""Interrupts, forks, threads and a lack of memory."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from neuralnet_py import train

pytestmark = pytest.mark.filterwarnings("ignore::neuralnet_py.FitWarning")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

PRELUDE = """
import os, resource, signal, threading, time, warnings
import numpy as np
from neuralnet_py import train
warnings.simplefilter("ignore")
random = np.random.default_rng(1)
X, y = random.normal(size=(20000, 20)), random.normal(size=20000)

def status(key):
    with open("/proc/self/status") as lines:
        return next(int(line.split()[1]) for line in lines if line.startswith(key + ":"))

def short_fit():
    return train(X, y, 16, stepmax=5, seed=1, threads=2).runs[0].flat_weights.tobytes()

def cap_memory(megabytes):
    cap = 1024 * (status("VmSize") + 1024 * megabytes)
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
"""


@needs_linux
@pytest.mark.parametrize("options", ["rep=1", "rep=4", "algorithm='sag'"])
def test_ctrl_c_stops_a_fit_and_leaks_nothing(run_python, options):
    script = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
expected, threads = short_fit(), status("Threads")
delays, sizes = [], []

def interrupt():
    global sent
    sent = time.monotonic()
    os.kill(os.getpid(), signal.SIGINT)

for _ in range(6):
    timer = threading.Timer(0.2, interrupt)
    try:
        timer.start()
        train(X, y, 16, threshold=0, stepmax=1e9, threads=2, {options})
    except KeyboardInterrupt:
        delays.append(time.monotonic() - sent)
    timer.join()
    sizes.append(status("VmRSS"))
time.sleep(0.1)
assert len(delays) == 6 and min(delays) < 0.5, delays
assert sizes[-1] - sizes[2] < 2 * X.nbytes / 1024, sizes
assert status("Threads") == threads
assert short_fit() == expected
"""
    run_python(PRELUDE + script)


@needs_linux
@pytest.mark.parametrize(
    "call",
    [
        "wide.predict(np.tile(X, (8, 1)))",
        "wide.generalized_weights()",
        "train(X, y, (1000, 1000), algorithm='backprop', learningrate=1e-9)",
        "cv_neuralnet('y ~ .', dict(zip('abcdefgh', X.T), y=y), 300, threshold=0)",
    ],
)
def test_ctrl_c_stops_other_long_calls(run_python, call):
    script = f"""
import dataclasses, pandas
from neuralnet_py import cv_neuralnet
wide = train(X[:2], y[:2], (1000, 1000), threshold=1e300)
problem = dataclasses.replace(wide.problem, covariate=X, response=y[:, None])
wide = dataclasses.replace(wide, problem=problem)
signal.signal(signal.SIGVTALRM, signal.default_int_handler)
began = time.process_time()
signal.setitimer(signal.ITIMER_VIRTUAL, 0.3)
try:
    {call}
except KeyboardInterrupt:
    print(time.process_time() - began)
"""
    assert float(run_python(PRELUDE + script)) < 1.3


@needs_linux
def test_forked_workers_fit_after_the_parent_used_threads(run_python):
    script = """
import multiprocessing
expected = short_fit()
with multiprocessing.get_context("fork").Pool(2) as pool:
    results = [pool.apply_async(short_fit) for _ in range(2)]
    assert [result.get(60) for result in results] == [expected] * 2
"""
    run_python(PRELUDE + script)


@needs_linux
def test_limits_are_refused_before_anything_is_allocated(run_python):
    script = """
cap_memory(100)
for options in [{"hidden": (10**6, 10**6)}, {"hidden": (2**62, 2**62)}, {"rep": 10**9},
                {"hidden": 10**5, "rep": 10**5}]:
    try:
        train(X, y, **options)
    except ValueError as error:
        print(error)
"""
    lines = run_python(PRELUDE + script).splitlines()
    assert len(lines) == 4
    assert all("'hidden'" in line for line in lines[:2])
    assert all("'rep'" in line for line in lines[2:])


@needs_linux
def test_a_failed_allocation_is_a_memory_error(run_python):
    script = """
expected = short_fit()
cap_memory(200)
try:
    train(X, y, 400000, stepmax=2)
except MemoryError:
    print("refused")
assert short_fit() == expected
"""
    assert run_python(PRELUDE + script) == "refused\n"


@needs_linux
def test_memory_stays_under_three_times_the_data(run_python):
    script = """
X = random.normal(size=(400000, 20))
y, before = X[:, 0].copy(), status("VmRSS")
train(X, y, 8, stepmax=3, seed=1).predict(X, rep=0)
print((status("VmHWM") - before) * 1024 / X.nbytes)
"""
    assert float(run_python(PRELUDE + script)) < 3


def test_several_threads_fit_at_once(frame, fingerprint):
    def fit(seed):
        def fail(x):
            raise LookupError(seed)

        with pytest.raises(LookupError, match=f"^{seed}$"):
            train(frame[["a", "f"]], frame.y, act_fct=(fail, fail))
        return fingerprint(train(frame[["a", "f"]], frame.y, 3, seed=seed, threshold=1e-3))

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(fit, range(16))) == list(map(fit, range(16)))


def test_training_releases_the_interpreter_lock():
    random = np.random.default_rng(1)
    X, y = random.normal(size=(5000, 10)), random.normal(size=5000)
    options = {"threshold": 0, "stepmax": 2000, "threads": 1}
    worker = threading.Thread(target=train, args=(X, y, 8), kwargs=options)
    innermost = []
    worker.start()
    while frame := sys._current_frames().get(worker.ident):
        innermost.append(frame.f_back and frame.f_back.f_code.co_name)
    # The worker is seen in the middle of its one long call into the core.
    assert innermost.count("advance") > 100

"""Repetitions on other processes give the bytes of a serial run."""

import os

import joblib
import numpy as np
import pytest
from distributed import Client, LocalCluster

from neuralnet_py import ConvergenceWarning, neuralnet

OPTIONS = {"hidden": 2, "rep": 5, "seed": 7, "exclude": 3}


def test_joblib(frame, fingerprint):
    serial = neuralnet("y ~ a + f", frame, **OPTIONS)
    with pytest.warns(ConvergenceWarning):
        begun = neuralnet("y ~ a + f", frame, **OPTIONS, stepmax=4, n_jobs=2)
    fit = begun.resume(1e5, n_jobs=2)
    assert fingerprint(fit) == fingerprint(serial)
    assert (fit.predict(frame, rep=4) == serial.predict(frame, rep=4)).all()


def test_a_dask_cluster(frame, fingerprint, tmp_path):
    def noting_the_process(x):
        (tmp_path / str(os.getpid())).touch()
        return np.tanh(x)

    options = {**OPTIONS, "act_fct": (noting_the_process, lambda x: 1 - np.tanh(x) ** 2)}
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        fit = neuralnet("y ~ a + f", frame, **options, n_jobs=-1)
        workers = set(client.run(os.getpid).values())
    assert {int(path.name) for path in tmp_path.iterdir()} - {os.getpid()} == workers
    assert fingerprint(fit) == fingerprint(neuralnet("y ~ a + f", frame, **options))

"""Trains one small network with each peer, and prints its time and its error."""

import numpy as np

from . import PEERS, time_peer

generator = np.random.default_rng(0)
x = generator.uniform(-1, 1, (200, 3))
y = np.column_stack([x[:, 0] * x[:, 1] > 0, x[:, 2] > 0])
start = generator.normal(size=(3 + 1) * 5 + (5 + 1) * 2)
for linear_output in (False, True):
    for peer in PEERS:
        print(
            f"{peer:8} {linear_output=}",
            time_peer(peer, x, y, (3, 5, 2), linear_output, start, 500),
        )

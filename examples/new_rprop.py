"""A new Rprop variant on the core's gradient: the weights follow the sign of a running average."""

import numpy as np
from sklearn.datasets import load_iris

from neuralnet_py import objective

X, labels = load_iris(return_X_y=True)
network = objective(X, np.eye(3)[labels], hidden=3, output_act_fct="softmax", decay=0.01)
weights = network.start(seed=1)
rates, average, last_sign = np.full(network.size, 0.1), 0, 0
for _ in range(500):
    error, gradient = network(weights)
    average = 0.3 * average + 0.7 * gradient
    sign = np.sign(average)
    rates *= np.select([sign * last_sign > 0, sign * last_sign < 0], [1.2, 0.5], 1)
    rates = rates.clip(1e-10, 0.1)
    weights, last_sign = weights - rates * sign, sign
accuracy = np.mean(network.fit(weights).predict(X).argmax(axis=1) == labels)
print(f"error {error:.3f}, accuracy {accuracy:.3f}")

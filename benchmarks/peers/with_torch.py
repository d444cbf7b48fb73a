"""PyTorch: `torch.optim.Rprop` (iRprop-) in eager mode."""

from collections.abc import Callable

import numpy as np
import torch

from .task import FIRST_RATE, MINUS, PLUS, RATE_MAX, RATE_MIN, Array, Task, Trained, timed


def train(task: Task) -> Trained:
    torch.set_num_threads(1)
    x, y = torch.tensor(task.x), torch.tensor(task.y)
    layers = task.layers(task.start)
    parts = [part for layer in layers for part in (layer[:, 0], layer[:, 1:])]
    lengths = [part.size for part in parts]

    def prepare() -> Callable[[], Array]:
        # The optimiser's cost is by the tensor, so all weights share one.
        flat = torch.tensor(np.concatenate([part.ravel() for part in parts]), requires_grad=True)
        optimiser = torch.optim.Rprop([flat], FIRST_RATE, (MINUS, PLUS), (RATE_MIN, RATE_MAX))

        def run() -> Array:
            for _ in range(task.steps):
                flat.grad = None
                values, pieces = x, flat.split(lengths)
                for index, layer in enumerate(layers):
                    bias, matrix = pieces[2 * index], pieces[2 * index + 1].view(len(layer), -1)
                    values = torch.nn.functional.linear(values, matrix, bias)
                    if task.is_logistic(index):
                        values = values.sigmoid_()
                torch.nn.functional.mse_loss(values, y, reduction="sum").backward()
                optimiser.step()
            trained = [piece.numpy() for piece in flat.detach().split(lengths)]
            return np.concatenate(
                [
                    np.column_stack([bias, matrix.reshape(len(bias), -1)]).ravel()
                    for bias, matrix in zip(trained[::2], trained[1::2], strict=True)
                ]
            )

        return run

    return timed(prepare)

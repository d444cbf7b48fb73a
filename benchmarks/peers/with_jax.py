"""JAX: rprop+ with the whole loop jitted, in whichever layout of the data is faster."""

from dataclasses import replace
from time import perf_counter

import jax
import jax.numpy as jnp
import numpy as np

from .task import FIRST_RATE, MINUS, PLUS, RATE_MAX, RATE_MIN, Array, Task, Trained, timed

jax.config.update("jax_enable_x64", True)

State = tuple[jax.Array, jax.Array, jax.Array]


def train(task: Task) -> Trained:
    layouts = [_train(task, rows_last) for rows_last in (False, True)]
    return min(layouts, key=lambda trained: trained.seconds)


def _train(task: Task, rows_last: bool) -> Trained:
    shapes = [layer.shape for layer in task.layers(task.start)]

    def error(weights: jax.Array, values: jax.Array, y: jax.Array) -> jax.Array:
        for index, (units, width) in enumerate(shapes):
            layer, weights = (
                weights[: units * width].reshape(units, width),
                weights[units * width :],
            )
            if rows_last:
                values = layer[:, :1] + layer[:, 1:] @ values
            else:
                values = layer[:, 0] + values @ layer[:, 1:].T
            if task.is_logistic(index):
                values = jax.nn.sigmoid(values)
        return jnp.sum((values - y) ** 2) / 2

    def loop(start: jax.Array, x: jax.Array, y: jax.Array) -> jax.Array:
        def step(_: int, state: State) -> State:
            weights, rates, old_signs = state
            signs = jnp.sign(jax.grad(error)(weights, x, y))
            same, reversal = signs * old_signs > 0, signs * old_signs < 0
            grown = jnp.where(same, jnp.minimum(rates * PLUS, RATE_MAX), rates)
            return (
                weights + jnp.where(reversal, old_signs * rates, -signs * grown),
                jnp.where(reversal, jnp.maximum(rates * MINUS, RATE_MIN), grown),
                jnp.where(reversal, 0.0, signs),
            )

        first = (start, jnp.full_like(start, FIRST_RATE), jnp.zeros_like(start))
        last: State = jax.lax.fori_loop(0, task.steps, step, first)
        return last[0]

    data = (task.x.T, task.y.T) if rows_last else (task.x, task.y)
    arguments = [jnp.asarray(array) for array in (task.start, *data)]
    began = perf_counter()
    compiled = jax.jit(loop).lower(*arguments).compile()
    compile_seconds = perf_counter() - began

    def run() -> Array:
        return np.asarray(compiled(*arguments))

    return replace(timed(lambda: run), compile_seconds=compile_seconds)

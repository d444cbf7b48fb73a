"""FANN 2.2 in double precision: its own loop over its Rprop (iRprop-)."""

import ctypes
from collections.abc import Callable
from ctypes import c_double, c_float, c_uint, c_void_p

import numpy as np

from .task import FIRST_RATE, MINUS, PLUS, RATE_MAX, RATE_MIN, Array, Task, Trained, timed

LINEAR, SIGMOID, TRAIN_RPROP, ERRORFUNC_LINEAR = 0, 3, 2, 0
# FANN's sigmoid is the logistic function of twice the steepness times its input.
STEEPNESS = {LINEAR: 1.0, SIGMOID: 0.5}
CONNECTION = np.dtype([("from", np.uintc), ("to", np.uintc), ("weight", np.double)], align=True)
ROW_CALLBACK = ctypes.CFUNCTYPE(None, c_uint, c_uint, c_uint, c_void_p, c_void_p)

fann = ctypes.CDLL("libdoublefann.so.2")
fann.fann_create_standard_array.restype = c_void_p
fann.fann_create_train_from_callback.restype = c_void_p


def train(task: Task) -> Trained:
    def copy_row(row: int, _inputs: int, _outputs: int, x: int, y: int) -> None:
        for destination, source in ((x, task.x[row]), (y, task.y[row])):
            ctypes.memmove(destination, source.ctypes.data, source.nbytes)

    shape = len(task.x), task.sizes[0], task.sizes[-1]
    data = c_void_p(fann.fann_create_train_from_callback(*shape, ROW_CALLBACK(copy_row)))
    # FANN puts each unit's bias after its other weights.
    positions = task.layers(np.arange(task.start.size, dtype=float))
    order = np.concatenate([np.roll(layer, -1, axis=1).ravel() for layer in positions]).astype(int)

    def prepare() -> Callable[[], Array]:
        network = _network(task)
        connections = np.zeros(task.start.size, CONNECTION)
        fann.fann_get_connection_array(network, connections.ctypes)
        connections["weight"] = task.start[order]
        fann.fann_set_weight_array(network, connections.ctypes, len(connections))

        def run() -> Array:
            fann.fann_train_on_data(network, data, task.steps, 0, c_float(-1))
            fann.fann_get_connection_array(network, connections.ctypes)
            return connections["weight"][np.argsort(order)]

        return run

    return timed(prepare)


def _network(task: Task) -> c_void_p:
    sizes = np.array(task.sizes, np.uintc)
    network = c_void_p(fann.fann_create_standard_array(len(sizes), sizes.ctypes))
    for layer in range(len(sizes) - 1):
        activation = SIGMOID if task.is_logistic(layer) else LINEAR
        fann.fann_set_activation_function_layer(network, activation, layer + 1)
        fann.fann_set_activation_steepness_layer(
            network, c_double(STEEPNESS[activation]), layer + 1
        )
    fann.fann_set_training_algorithm(network, TRAIN_RPROP)
    fann.fann_set_train_error_function(network, ERRORFUNC_LINEAR)
    fann.fann_set_rprop_delta_zero(network, c_float(FIRST_RATE))
    fann.fann_set_rprop_delta_min(network, c_float(RATE_MIN))
    fann.fann_set_rprop_delta_max(network, c_float(RATE_MAX))
    fann.fann_set_rprop_decrease_factor(network, c_float(MINUS))
    fann.fann_set_rprop_increase_factor(network, c_float(PLUS))
    return network

/* The built-in activations. Each pass has their arithmetic in a switch with no default. */
#include "problem.h"

static const nn_activation_traits activations[] = {
    [NN_LINEAR] = {"linear", "Identity", -INFINITY, INFINITY, .is_elementwise = true},
    [NN_LOGISTIC] = {"logistic", "Sigmoid", 0, 1, .in_neuralnet = true, .is_elementwise = true},
    [NN_TANH] = {"tanh", "Tanh", -1, 1, .in_neuralnet = true, .is_elementwise = true},
    [NN_RELU] = {"relu", "Relu", 0, INFINITY, .is_elementwise = true},
    [NN_SOFTPLUS] = {"softplus", "Softplus", 0, INFINITY, .is_elementwise = true},
    [NN_SOFTMAX] = {"softmax", "Softmax", 0, 1, .is_elementwise = false},
};
_Static_assert(NN_COUNT(activations) == NN_CUSTOM, "each activation has its row");

const nn_activation_traits *nn_activation_traits_of(size_t kind) {
  return kind < NN_COUNT(activations) ? &activations[kind] : NULL;
}

const char *nn_activation_name(size_t kind) {
  return kind < NN_COUNT(activations) ? activations[kind].name : NULL;
}

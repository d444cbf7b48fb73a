#ifndef NN_PROBLEM_H
#define NN_PROBLEM_H

#include "layout.h"

/* Checks what prediction needs. */
nn_status nn_check_model(const nn_problem *problem, nn_message *message);
/* Checks that too, and the training data. */
nn_status nn_check_problem(const nn_problem *problem, nn_message *message);

/* Whether a layer of the network has this activation. */
bool nn_problem_uses(const nn_problem *problem, nn_activation_kind kind);
bool nn_problem_has_callback(const nn_problem *problem);
/* Whether neuralnet has all of the network's activations. */
bool nn_problem_is_in_neuralnet(const nn_problem *problem);

#endif

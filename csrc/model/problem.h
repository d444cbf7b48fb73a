#ifndef NN_PROBLEM_H
#define NN_PROBLEM_H

#include "heads.h"
#include "layout.h"

/* Checks what prediction needs. */
nn_status nn_check_model(const nn_problem *problem, nn_message *message);
/* Checks that too, and the training data. */
nn_status nn_check_problem(const nn_problem *problem, nn_message *message);
nn_status nn_check_case_weights(const nn_problem *problem, nn_message *message);

bool nn_problem_has_callback(const nn_problem *problem);
/* Whether neuralnet has all of the network's activations. */
bool nn_problem_is_in_neuralnet(const nn_problem *problem);

static inline const nn_head_traits *nn_problem_head(const nn_problem *problem) {
  return nn_head_of(problem->output.kind, problem->loss.kind);
}

static inline double nn_case_weight(const nn_problem *problem, size_t row) {
  return problem->case_weights ? problem->case_weights[row] : 1;
}

/* classes.c: what the targets are. */
bool nn_targets_are_binary(nn_table targets, size_t rows, size_t columns);
/* Whether there are several columns, and each row is a single 1 among zeros. */
bool nn_targets_are_classes(nn_table targets, size_t rows, size_t columns);

#endif

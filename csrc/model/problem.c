#include "problem.h"

#include "../support/table.h"

const char *nn_activation_name(size_t kind) {
  static const char *const names[] = {"linear", "logistic", "tanh", "relu", "softplus"};
  return kind < NN_COUNT(names) ? names[kind] : NULL;
}

const char *nn_loss_name(size_t kind) {
  static const char *const names[] = {"sse", "ce"};
  return kind < NN_COUNT(names) ? names[kind] : NULL;
}

bool nn_problem_uses(const nn_problem *problem, nn_activation_kind kind) {
  return problem->output.kind == kind ||
         (problem->layout->layer_count > 1 && problem->hidden.kind == kind);
}

bool nn_problem_has_callback(const nn_problem *problem) {
  return nn_problem_uses(problem, NN_CUSTOM) || problem->loss.kind == NN_CUSTOM_LOSS;
}

bool nn_problem_is_in_neuralnet(const nn_problem *problem) {
  return !nn_problem_uses(problem, NN_RELU) && !nn_problem_uses(problem, NN_SOFTPLUS) &&
         !(problem->layout->layer_count > 1 && problem->hidden.kind == NN_LINEAR);
}

static bool is_activation(nn_activation activation) {
  return activation.kind == NN_CUSTOM ? activation.apply != NULL
                                      : nn_activation_name(activation.kind) != NULL;
}

static bool is_arithmetic(nn_arithmetic arithmetic) {
  if (arithmetic.matprod == NN_MATPROD_BUILT_IN || arithmetic.matprod == NN_MATPROD_INTERNAL)
    return true;
  return (unsigned)arithmetic.matprod < NN_MATPROD_INTERNAL && arithmetic.dgemm && arithmetic.dgemv;
}

nn_status nn_check_model(const nn_problem *problem, nn_message *message) {
  if (!is_activation(problem->hidden)) return nn_fail(message, NN_INVALID, "'act.fct' is unknown.");
  if (!is_activation(problem->output))
    return nn_fail(message, NN_INVALID, "'output.act.fct' is unknown.");
  if (!is_arithmetic(problem->arithmetic))
    return nn_fail(message, NN_INVALID, "The host's BLAS is missing.");
  if (problem->rows > NN_MAX_ROWS) {
    return nn_fail(message, NN_INVALID, "'data' may have at most %d rows.", NN_MAX_ROWS);
  }
  return NN_OK;
}

static nn_status check_finite(nn_table table, size_t rows, size_t columns, const char *role,
                              nn_message *message) {
  size_t row, column;
  if (!nn_find_non_finite(table, rows, columns, &row, &column)) return NN_OK;
  return nn_fail(message, NN_INVALID, "'data' must be finite, but %s %.0f is not in row %.0f.",
                 role, (double)column + 1, (double)row + 1);
}

static nn_status check_binary(nn_table targets, size_t rows, size_t columns, nn_message *message) {
  for (size_t j = 0; j < columns; j++) {
    for (size_t i = 0; i < rows; i++) {
      double target = nn_table_at(targets, i, j);
      if ((target == 0) | (target == 1)) continue;
      return nn_fail(
          message, NN_INVALID,
          "\"ce\" as 'err.fct' needs a binary response, of 0 and 1, but row %.0f has %g.",
          (double)i + 1, target);
    }
  }
  return NN_OK;
}

nn_status nn_check_problem(const nn_problem *problem, nn_message *message) {
  const nn_layout *layout = problem->layout;
  size_t rows = problem->rows, outputs = layout->sizes[layout->layer_count];
  if (problem->loss.kind == NN_CUSTOM_LOSS ? !problem->loss.apply
                                           : !nn_loss_name(problem->loss.kind)) {
    return nn_fail(message, NN_INVALID, "'err.fct' is unknown.");
  }
  if (rows == 0) return nn_fail(message, NN_INVALID, "'data' has no rows.");
  nn_status status = nn_check_model(problem, message);
  if (status == NN_OK)
    status = check_finite(problem->inputs, rows, layout->sizes[0], "input", message);
  if (status == NN_OK) status = check_finite(problem->targets, rows, outputs, "target", message);
  if (status == NN_OK && problem->loss.kind == NN_CE)
    status = check_binary(problem->targets, rows, outputs, message);
  return status;
}

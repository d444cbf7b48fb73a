/* Whether a network and its data make sense. */
#include "problem.h"

static bool has_hidden_layer(const nn_problem *problem) { return problem->layout->layer_count > 1; }

bool nn_problem_has_callback(const nn_problem *problem) {
  return problem->output.kind == NN_CUSTOM || problem->loss.kind == NN_CUSTOM_LOSS ||
         (has_hidden_layer(problem) && problem->hidden.kind == NN_CUSTOM);
}

static bool is_in_neuralnet(nn_activation_kind kind) {
  return kind == NN_CUSTOM || nn_activation_traits_of(kind)->in_neuralnet;
}

bool nn_problem_is_in_neuralnet(const nn_problem *problem) {
  return (problem->output.kind == NN_LINEAR || is_in_neuralnet(problem->output.kind)) &&
         (!has_hidden_layer(problem) || is_in_neuralnet(problem->hidden.kind));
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

static nn_status check_activations(const nn_problem *problem, nn_message *message) {
  if (!is_activation(problem->hidden)) return nn_fail(message, NN_INVALID, "'act.fct' is unknown.");
  if (!is_activation(problem->output))
    return nn_fail(message, NN_INVALID, "'output.act.fct' is unknown.");
  const nn_activation_traits *hidden = nn_activation_traits_of(problem->hidden.kind);
  const nn_activation_traits *output = nn_activation_traits_of(problem->output.kind);
  if (hidden && !hidden->is_elementwise) {
    return nn_fail(message, NN_INVALID,
                   "\"%s\" is for the outputs alone: pass it as 'output.act.fct', not 'act.fct'.",
                   hidden->name);
  }
  if (output && !output->is_elementwise && nn_output_count(problem->layout) < 2) {
    return nn_fail(message, NN_INVALID,
                   "\"%s\" needs at least two outputs, and there is one. Make the response "
                   "categorical, or use a logistic output with \"ce\" as 'err.fct'.",
                   output->name);
  }
  return NN_OK;
}

nn_status nn_check_model(const nn_problem *problem, nn_message *message) {
  if (!is_arithmetic(problem->arithmetic))
    return nn_fail(message, NN_INVALID, "The host's BLAS is missing.");
  if (problem->rows > NN_MAX_ROWS) {
    return nn_fail(message, NN_INVALID, "'data' may have at most %d rows.", NN_MAX_ROWS);
  }
  const nn_table *inputs = &problem->inputs;
  for (size_t i = 0; inputs->row_starts && i < problem->rows; i++) {
    int64_t at = inputs->row_starts[i], end = inputs->row_starts[i + 1], least = 0;
    for (; at >= 0 && at < end && inputs->column_indices[at] >= least; at++) {
      least = (int64_t)inputs->column_indices[at] + 1;
    }
    if (at < 0 || at != end || (size_t)least > problem->layout->sizes[0]) {
      return nn_fail(message, NN_INVALID, "Row %.0f of the sparse data is damaged.", (double)i + 1);
    }
  }
  return check_activations(problem, message);
}

static nn_status check_finite(nn_table table, size_t rows, size_t columns, const char *role,
                              nn_message *message) {
  size_t row, column;
  if (!nn_find_non_finite(table, rows, columns, &row, &column)) return NN_OK;
  return nn_fail(message, NN_INVALID, "'data' must be finite, but %s %.0f is not in row %.0f.",
                 role, (double)column + 1, (double)row + 1);
}

nn_status nn_check_case_weights(const nn_problem *problem, nn_message *message) {
  double total = 0;
  for (size_t i = 0; problem->case_weights && i < problem->rows; i++) {
    double weight = problem->case_weights[i];
    total += weight;
    if (weight >= 0 && isfinite(total)) continue;
    return nn_fail(message, NN_INVALID,
                   "The case weights must be finite and not negative, but row %.0f has %g.",
                   (double)i + 1, weight);
  }
  if (total > 0 || !problem->case_weights) return NN_OK;
  return nn_fail(message, NN_INVALID,
                 "The case weights are all zero, so no row is left to train on.");
}

nn_status nn_check_problem(const nn_problem *problem, nn_message *message) {
  const nn_layout *layout = problem->layout;
  size_t rows = problem->rows;
  if (problem->loss.kind == NN_CUSTOM_LOSS ? !problem->loss.apply
                                           : !nn_loss_name(problem->loss.kind)) {
    return nn_fail(message, NN_INVALID, "'err.fct' is unknown.");
  }
  if (rows == 0) return nn_fail(message, NN_INVALID, "'data' has no rows.");
  nn_status status = nn_check_model(problem, message);
  if (status != NN_OK) return status;
  const nn_head_traits *head = nn_problem_head(problem);
  if (!head) {
    return nn_fail(message, NN_INVALID, "\"%s\" outputs need \"ce\" as 'err.fct'.",
                   nn_activation_name(problem->output.kind));
  }
  status = check_finite(problem->inputs, rows, layout->sizes[0], "input", message);
  if (status == NN_OK)
    status = check_finite(problem->targets, rows, nn_output_count(layout), "target", message);
  if (status == NN_OK && head->check_targets) status = head->check_targets(problem, message);
  return status == NN_OK ? nn_check_case_weights(problem, message) : status;
}

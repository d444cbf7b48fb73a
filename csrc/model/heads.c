#include "heads.h"

#include "../support/table.h"
#include "layout.h"

const char *nn_loss_name(size_t kind) {
  static const char *const names[] = {[NN_SSE] = "sse", [NN_CE] = "ce"};
  _Static_assert(NN_COUNT(names) == NN_CUSTOM_LOSS, "each loss has its name");
  return kind < NN_COUNT(names) ? names[kind] : NULL;
}

static nn_status check_binary(const nn_problem *problem, nn_message *message) {
  for (size_t j = 0; j < nn_output_count(problem->layout); j++) {
    for (size_t i = 0; i < problem->rows; i++) {
      double target = nn_table_at(problem->targets, i, j);
      if ((target == 0) | (target == 1)) continue;
      /* The first sentence is neuralnet's. */
      return nn_fail(message, NN_INVALID,
                     "Error function 'ce' only implemented for binary response. It needs 0 and 1, "
                     "but row %.0f has %g: choose another 'err.fct'.",
                     (double)i + 1, target);
    }
  }
  return NN_OK;
}

static nn_status check_shares(const nn_problem *problem, nn_message *message) {
  const size_t outputs = nn_output_count(problem->layout);
  for (size_t i = 0; i < problem->rows; i++) {
    double sum = 0, lowest = 0;
    for (size_t j = 0; j < outputs; j++) {
      sum += nn_table_at(problem->targets, i, j);
      lowest = nn_min(lowest, nn_table_at(problem->targets, i, j));
    }
    if (lowest == 0 && fabs(sum - 1) <= 1e-6) continue;
    return nn_fail(message, NN_INVALID,
                   "\"softmax\" needs a response of classes, or of shares that sum to 1, but row "
                   "%.0f %s %g. For several labels a row, use logistic outputs.",
                   (double)i + 1, lowest < 0 ? "has" : "sums to", lowest < 0 ? lowest : sum);
  }
  return NN_OK;
}

static const nn_head_traits heads[] = {
    {NN_HEAD_SOFTMAX, NN_CE, NN_SOFTMAX, .has_fast_pass = true, .check_targets = check_shares},
    {NN_HEAD_LOGISTIC_CE, NN_CE, NN_LOGISTIC, .has_fast_pass = true, .check_targets = check_binary},
    {NN_HEAD_OTHER_CE, NN_CE, NN_ANY_ELEMENTWISE, .check_targets = check_binary},
    {NN_HEAD_SQUARED, NN_SSE, NN_ANY_ELEMENTWISE, .has_fast_pass = true},
    {NN_HEAD_CUSTOM, NN_CUSTOM_LOSS, NN_ANY_ELEMENTWISE, .has_fast_pass = false},
};
_Static_assert(NN_COUNT(heads) == NN_HEAD_COUNT, "each head has its row");

const nn_head_traits *nn_head_at(size_t index) {
  return index < NN_COUNT(heads) ? &heads[index] : NULL;
}

const nn_head_traits *nn_head_of(nn_activation_kind output, nn_loss_kind loss) {
  const nn_activation_traits *traits = nn_activation_traits_of(output);
  bool is_elementwise = !traits || traits->is_elementwise;
  for (const nn_head_traits *head = heads; head < heads + NN_COUNT(heads); head++) {
    bool fits =
        head->activation == NN_ANY_ELEMENTWISE ? is_elementwise : head->activation == (int)output;
    if (fits && head->loss == loss) return head;
  }
  return NULL;
}

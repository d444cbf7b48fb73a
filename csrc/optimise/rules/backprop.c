/* Gradient descent at a fixed rate. */
#include "rule.h"

static nn_status check(const nn_settings *settings, nn_message *message) {
  if (settings->learningrate > 0) return NN_OK;
  return nn_fail(message, NN_INVALID, "\"backprop\" needs a positive 'learningrate'.");
}

static nn_outcome update(nn_rule_state *state, const nn_settings *restrict settings) {
  NN_EACH_WEIGHT (i, state) {
    state->move[i] = -(state->gradient[i] * settings->learningrate);
  }
  return NN_RUNNING;
}

/* The last step went past the lowest point in its direction. */
static nn_cause diagnose(const nn_rule_state *state, const nn_settings *settings) {
  (void)settings;
  double slope = 0;
  for (size_t i = 0; i < state->count; i++) slope += state->gradient[i] * state->move[i];
  return slope > 0 ? NN_RATE_TOO_HIGH : NN_NO_CAUSE;
}

const nn_rule nn_backprop = {
    .name = "backprop",
    .in_neuralnet = true,
    .takes = NN_TAKES_RATE,
    .diagnose = diagnose,
    .check = check,
    .update = update,
};

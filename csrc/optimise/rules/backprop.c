/* Gradient descent at a fixed rate. */
#include "rule.h"

static nn_status check(const nn_settings *settings, nn_message *message) {
  if (settings->learningrate > 0) return NN_OK;
  return nn_fail(message, NN_INVALID, "\"backprop\" needs a positive 'learningrate'.");
}

static void init(nn_rule_state *state, const nn_settings *settings) {
  state->is.first_rate = settings->learningrate;
}

static nn_outcome update(nn_rule_state *state, const nn_settings *restrict settings) {
  (void)settings;
  NN_EACH_WEIGHT (i, state) {
    state->move[i] = -(state->gradient[i] * state->is.first_rate);
  }
  return NN_RUNNING;
}

const nn_rule nn_backprop = {
    .name = "backprop",
    .in_neuralnet = true,
    .check = check,
    .init = init,
    .update = update,
};

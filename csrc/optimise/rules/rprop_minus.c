/* Rprop without backtracking: Riedmiller (1994). `memory` holds the last gradient. */
#include "rule.h"

void nn_rprop_init(nn_rule_state *state, const nn_settings *settings) {
  (void)settings; /* neuralnet starts here whatever the limits */
  for (size_t i = 0; i < state->count; i++) state->rates[i] = 0.1;
}

void nn_rprop_adapt(nn_rule_state *state, const nn_settings *restrict settings) {
  NN_EACH_WEIGHT (i, state) {
    /* The product may underflow to 0, as it does in neuralnet. */
    double agreement = state->memory[i] * state->gradient[i];
    state->rates[i] = nn_adapted_rate(state->rates[i], agreement, settings);
    state->memory[i] = state->gradient[i];
  }
}

void nn_rprop_step(nn_rule_state *state) {
  NN_EACH_WEIGHT (i, state) {
    state->move[i] = -nn_sign(state->gradient[i]) * state->rates[i];
  }
}

static nn_outcome update(nn_rule_state *state, const nn_settings *restrict settings) {
  nn_rprop_adapt(state, settings);
  nn_rprop_step(state);
  return NN_RUNNING;
}

const nn_rule nn_rprop_minus = {
    .name = "rprop-",
    .in_neuralnet = true,
    .reads = NN_READS_PRODUCTS,
    .init = nn_rprop_init,
    .update = update,
};

/* iRprop-: Igel and Huesken (2003). A weight whose gradient reverses rests for a step. */
#include "rule.h"

static nn_outcome update(nn_rule_state *state, const nn_settings *restrict settings) {
  NN_EACH_WEIGHT (i, state) {
    double gradient = state->gradient[i], agreement = state->memory[i] * gradient;
    state->rates[i] = nn_adapted_rate(state->rates[i], agreement, settings);
    state->memory[i] = nn_if_negative(agreement, 0, gradient);
    state->move[i] = -nn_sign(state->memory[i]) * state->rates[i];
  }
  return NN_RUNNING;
}

const nn_rule nn_irprop_minus = {.name = "irprop-", .init = nn_rprop_init, .update = update};

/* iRprop-: Igel and Huesken (2003). A weight whose gradient reverses rests for a step. */
#include "rule.h"

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  for (size_t i = 0; i < state->count; i++) {
    double agreement = state->memory[i] * state->gradient[i];
    const double remembered[] = {state->gradient[i], 0};
    state->rates[i] = nn_adapted_rate(state->rates[i], agreement, settings);
    state->memory[i] = remembered[agreement < 0];
    state->move[i] = -nn_sign(state->memory[i]) * state->rates[i];
  }
  return NN_RUNNING;
}

const nn_rule nn_irprop_minus = {.name = "irprop-", .init = nn_rprop_init, .update = update};

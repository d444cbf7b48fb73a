/* Rprop with weight backtracking: Riedmiller and Braun (1993). `memory` holds signs. */
#include "rule.h"

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  for (size_t i = 0; i < state->count; i++) {
    double sign = nn_sign(state->gradient[i]), agreement = state->memory[i] * sign;
    bool reversed = agreement < 0;
    double rate = nn_adapted_rate(state->rates[i], agreement, settings);
    /* neuralnet backtracks by a step at the old rate: the weight may not get its old bits back. */
    const double lengths[] = {rate, state->rates[i]};
    state->move[i] = -sign * lengths[reversed];
    state->rates[i] = rate;
    state->memory[i] = sign * !reversed;
  }
  return NN_RUNNING;
}

const nn_rule nn_rprop_plus = {
    .name = "rprop+",
    .in_neuralnet = true,
    .reads = NN_READS_SIGNS,
    .init = nn_rprop_init,
    .update = update,
};

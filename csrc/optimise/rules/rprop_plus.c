/* Rprop with weight backtracking: Riedmiller and Braun (1993). `memory` holds signs. */
#include "rule.h"

static nn_outcome update(nn_rule_state *state, const nn_settings *restrict settings) {
  NN_EACH_WEIGHT (i, state) {
    double sign = nn_sign(state->gradient[i]), agreement = state->memory[i] * sign;
    double old_rate = state->rates[i], rate = nn_adapted_rate(old_rate, agreement, settings);
    /* neuralnet backtracks by a step at the old rate: the weight may not get its old bits back. */
    state->move[i] = -sign * nn_if_negative(agreement, old_rate, rate);
    state->rates[i] = rate;
    state->memory[i] = nn_if_negative(agreement, 0, sign);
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

/* iRprop+: Igel and Huesken (2003). A weight whose gradient reverses undoes its last step if the
 * error rose, and otherwise rests. */
#include "rule.h"

static nn_outcome update(nn_rule_state *state, const nn_settings *restrict settings) {
  double undone = state->is.error > state->is.last_error ? 1 : 0;
  NN_EACH_WEIGHT (i, state) {
    double gradient = state->gradient[i], agreement = state->memory[i] * gradient;
    state->rates[i] = nn_adapted_rate(state->rates[i], agreement, settings);
    double onward = -nn_sign(gradient) * state->rates[i], back = -state->move[i] * undone;
    state->memory[i] = nn_if_negative(agreement, 0, gradient);
    state->move[i] = nn_if_negative(agreement, back, onward);
  }
  return NN_RUNNING;
}

const nn_rule nn_irprop_plus = {
    .name = "irprop+",
    .reads_error = true,
    .init = nn_rprop_init,
    .update = update,
};

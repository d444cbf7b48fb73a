/* iRprop+: Igel and Huesken (2003). A weight whose gradient reverses undoes its last step if the
 * error rose, and otherwise rests. */
#include "rule.h"

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  bool rose = state->is.error > state->is.last_error;
  for (size_t i = 0; i < state->count; i++) {
    double gradient = state->gradient[i], agreement = state->memory[i] * gradient;
    state->rates[i] = nn_adapted_rate(state->rates[i], agreement, settings);
    const double remembered[] = {gradient, 0};
    const double moves[] = {-nn_sign(gradient) * state->rates[i], rose ? -state->move[i] : 0};
    state->memory[i] = remembered[agreement < 0];
    state->move[i] = moves[agreement < 0];
  }
  return NN_RUNNING;
}

const nn_rule nn_irprop_plus = {
    .name = "irprop+",
    .reads_error = true,
    .init = nn_rprop_init,
    .update = update,
};

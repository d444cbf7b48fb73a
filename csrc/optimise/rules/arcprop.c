/* ARCprop: Bailey (2015), Figure 4. Its first line, the gradient test, is the loop's own.
 * `anchor`, `memory` and `last_error` hold the last accepted point. */
#include "rule.h"

static nn_status check(const nn_settings *settings, nn_message *message) {
  if (settings->factor_minus < 1) return NN_OK;
  return nn_fail(message, NN_INVALID,
                 "\"arcprop\" needs the 'minus' of 'learningrate.factor' to be below 1.");
}

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  size_t bytes = state->count * sizeof(double);
  double shortest = INFINITY, longest = 0;
  for (size_t i = 0; i < state->count; i++) {
    shortest = nn_min(shortest, state->rates[i]);
    longest = nn_max(longest, state->rates[i]);
  }

  if (state->is.step > 1 &&
      state->is.error > state->is.last_error - settings->threshold * shortest) {
    memcpy(state->weights, state->anchor, bytes);
    memcpy(state->gradient, state->memory, bytes);
    /* The figure omits this, but the next step must beat the point it starts from. */
    state->is.error = state->is.last_error;
    state->is.rejections++;
    if (longest <= settings->rate_min) return NN_BRACKETED;
    for (size_t i = 0; i < state->count; i++) {
      state->rates[i] = nn_shrunk_rate(state->rates[i], settings);
    }
  } else {
    memcpy(state->anchor, state->weights, bytes);
    nn_rprop_adapt(state, settings);
  }
  nn_rprop_step(state);
  return NN_RUNNING;
}

const nn_rule nn_arcprop = {
    .name = "arcprop",
    .reads_error = true,
    .check = check,
    .init = nn_rprop_init,
    .update = update,
};

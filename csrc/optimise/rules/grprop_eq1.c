/* GRprop as published: Bailey (2015), Eq. 1. It ascends when every gradient is positive. */
#include "rule.h"

static double itself(double gradient) { return gradient; }

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  double others, delta = nn_rule_option(settings, NN_GRPROP_DELTA);
  size_t pivot = nn_grprop_prepare(state, settings, itself, &others);
  double gradient = state->gradient[pivot];
  nn_rprop_step(state);
  state->move[pivot] = -nn_sign(gradient) * (-(others + delta) / gradient);
  return NN_RUNNING;
}

const nn_rule nn_grprop_eq1 = {
    .name = "grprop",
    .options = nn_grprop_options,
    .option_count = NN_GRPROP_CORRECT, /* those before it */
    .takes = NN_TAKES_ALL,
    NN_RPROP_STATE,
    .init = nn_rprop_init,
    .update = update,
};

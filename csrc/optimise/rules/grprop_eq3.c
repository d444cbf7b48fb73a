/* GRprop corrected by Bailey (2015), Eq. 3: the slope along -rate x sign(g) is -delta. */
#include "rule.h"

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  const nn_rprop_state *own = state->own;
  double others, delta = nn_rule_option(settings, NN_GRPROP_DELTA);
  size_t pivot = nn_grprop_prepare(state, settings, fabs, &others);
  double gradient = state->gradient[pivot];
  nn_rprop_step(state);
  if (nn_grprop_corrects(settings, -(others + own->rates[pivot] * fabs(gradient)))) {
    state->move[pivot] = -nn_sign(gradient) * (-(others - delta) / fabs(gradient));
  }
  return NN_RUNNING;
}

const nn_rule nn_grprop_eq3 = {
    .name = "grprop-eq3",
    .options = nn_grprop_options,
    .option_count = NN_GRPROP_OPTION_COUNT,
    .takes = NN_TAKES_ALL,
    NN_RPROP_STATE,
    .init = nn_rprop_init,
    .update = update,
};

/* GRprop corrected by Bailey (2015), Eq. 4. The slope is -delta along -rate x g, and not along the
 * paper's -rate x sign(g), so that is the direction taken. */
#include "rule.h"

static double square(double gradient) { return gradient * gradient; }

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  const nn_rprop_state *own = state->own;
  double others, delta = nn_rule_option(settings, NN_GRPROP_DELTA);
  size_t pivot = nn_grprop_prepare(state, settings, square, &others);
  double gradient = state->gradient[pivot];
  for (size_t i = 0; i < state->count; i++) state->move[i] = -state->gradient[i] * own->rates[i];
  if (nn_grprop_corrects(settings, -(others + own->rates[pivot] * square(gradient)))) {
    state->move[pivot] = -gradient * (-(others - delta) / square(gradient));
  }
  return NN_RUNNING;
}

const nn_rule nn_grprop_eq4 = {
    .name = "grprop-eq4",
    .options = nn_grprop_options,
    .option_count = NN_GRPROP_OPTION_COUNT,
    .takes = NN_TAKES_ALL,
    NN_RPROP_STATE,
    .init = nn_rprop_init,
    .update = update,
};

/* iRprop-: Igel and Huesken (2003). A weight whose gradient reverses rests for a step. */
#include "rule.h"

NN_ALWAYS_INLINE nn_outcome update_each(nn_rule_state *state,
                                        const nn_settings *restrict settings) {
  nn_rprop_state *own = state->own;
  NN_EACH_WEIGHT (i, state) {
    double gradient = state->gradient[i], agreement = own->last_gradient[i] * gradient;
    own->rates[i] = nn_adapted_rate(own->rates[i], agreement, settings);
    own->last_gradient[i] = nn_if_negative(agreement, 0, gradient);
    state->move[i] = -nn_sign(own->last_gradient[i]) * own->rates[i];
  }
  return NN_RUNNING;
}

NN_VECTORISED_UPDATE(update, update_each)

const nn_rule nn_irprop_minus = {
    .name = "irprop-",
    .takes = NN_TAKES_ALL,
    NN_RPROP_STATE,
    .init = nn_rprop_init,
    .update = update,
};

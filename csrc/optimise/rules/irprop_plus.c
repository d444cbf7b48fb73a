/* iRprop+: Igel and Huesken (2003). A weight whose gradient reverses undoes its last step if the
 * error rose, and otherwise rests. */
#include "rule.h"

typedef struct {
  nn_rprop_state rprop;
  double last_error;
} irprop_plus_state;

static const nn_state_field fields[] = {NN_PER_WEIGHT(irprop_plus_state, rprop.rates),
                                        NN_PER_WEIGHT(irprop_plus_state, rprop.last_gradient),
                                        NN_SCALAR(irprop_plus_state, last_error), NN_END_OF_FIELDS};

static nn_outcome update(nn_rule_state *state, const nn_settings *restrict settings) {
  irprop_plus_state *own = state->own;
  double undone = state->step > 1 && state->error > own->last_error ? 1 : 0;
  NN_EACH_WEIGHT (i, state) {
    double gradient = state->gradient[i], agreement = own->rprop.last_gradient[i] * gradient;
    own->rprop.rates[i] = nn_adapted_rate(own->rprop.rates[i], agreement, settings);
    double onward = -nn_sign(gradient) * own->rprop.rates[i], back = -state->move[i] * undone;
    own->rprop.last_gradient[i] = nn_if_negative(agreement, 0, gradient);
    state->move[i] = nn_if_negative(agreement, back, onward);
  }
  own->last_error = state->error;
  return NN_RUNNING;
}

const nn_rule nn_irprop_plus = {
    .name = "irprop+",
    .reads_error = true,
    .takes = NN_TAKES_ALL,
    .state_size = sizeof(irprop_plus_state),
    .fields = fields,
    .init = nn_rprop_init,
    .update = update,
};

/* ARCprop: Bailey (2015), Figure 4. Its first line, the gradient test, is the loop's own. */
#include "rule.h"

typedef struct {
  nn_rprop_state rprop;
  double *accepted_weights; /* the last gradient and error are those at these weights */
  double last_error;
} arcprop_state;

static const nn_state_field fields[] = {NN_PER_WEIGHT(arcprop_state, rprop.rates),
                                        NN_PER_WEIGHT(arcprop_state, rprop.last_gradient),
                                        NN_PER_WEIGHT(arcprop_state, accepted_weights),
                                        NN_SCALAR(arcprop_state, last_error), NN_END_OF_FIELDS};

static nn_status check(const nn_settings *settings, nn_message *message) {
  if (settings->factor_minus < 1) return NN_OK;
  return nn_fail(message, NN_INVALID,
                 "\"arcprop\" needs the 'minus' of 'learningrate.factor' to be below 1.");
}

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  arcprop_state *own = state->own;
  size_t bytes = state->count * sizeof(double);
  double shortest = INFINITY, longest = 0;
  for (size_t i = 0; i < state->count; i++) {
    shortest = nn_min(shortest, own->rprop.rates[i]);
    longest = nn_max(longest, own->rprop.rates[i]);
  }

  if (state->step > 1 && state->error > own->last_error - settings->threshold * shortest) {
    memcpy(state->weights, own->accepted_weights, bytes);
    memcpy(state->gradient, own->rprop.last_gradient, bytes);
    /* The figure omits this, but the next step must beat the point it starts from. */
    state->error = own->last_error;
    state->events.rejections++;
    if (longest <= settings->rate_min) return NN_BRACKETED;
    for (size_t i = 0; i < state->count; i++) {
      own->rprop.rates[i] = nn_shrunk_rate(own->rprop.rates[i], settings);
    }
  } else {
    memcpy(own->accepted_weights, state->weights, bytes);
    own->last_error = state->error;
    nn_rprop_adapt(state, settings);
  }
  nn_rprop_step(state);
  return NN_RUNNING;
}

const nn_rule nn_arcprop = {
    .name = "arcprop",
    .reads_error = true,
    .backs_off = true,
    .takes = NN_TAKES_ALL,
    .state_size = sizeof(arcprop_state),
    .fields = fields,
    .check = check,
    .init = nn_rprop_init,
    .update = update,
};

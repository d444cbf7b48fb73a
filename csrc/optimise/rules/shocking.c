/* Jacobs' rates with shocks: Janet et al., "Shocking", section 3. */
#include "rule.h"

typedef struct {
  nn_jacobs_state jacobs;
  double last_error, last_shock;
} shocking_state;

static const nn_state_field fields[] = {NN_PER_WEIGHT(shocking_state, jacobs.rates),
                                        NN_PER_WEIGHT(shocking_state, jacobs.average_gradient),
                                        NN_SCALAR(shocking_state, jacobs.first_rate),
                                        NN_SCALAR(shocking_state, last_error),
                                        NN_SCALAR(shocking_state, last_shock),
                                        NN_END_OF_FIELDS};

static void init(nn_rule_state *state, const nn_settings *settings) {
  shocking_state *own = state->own;
  own->last_shock = state->step;
  nn_jacobs_init(state, settings);
}

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  shocking_state *own = state->own;
  bool rose = state->step > 1 && state->error > own->last_error;
  bool slow = state->step - own->last_shock >= nn_rule_option(settings, NN_SHOCKING_MRI) &&
              own->last_error - state->error <= nn_rule_option(settings, NN_SHOCKING_MRS);
  if (rose || slow) {
    nn_jacobs_reset(state);
    own->last_shock = state->step;
    state->events.shocks++;
  } else {
    nn_jacobs_adapt(state, settings);
  }
  own->last_error = state->error;
  nn_jacobs_step(state, settings);
  return NN_RUNNING;
}

const nn_rule nn_shocking = {
    .name = "shocking",
    .reads_error = true,
    .options = nn_jacobs_options,
    .option_count = NN_SHOCKING_OPTION_COUNT,
    .takes = NN_TAKES_RATE,
    .state_size = sizeof(shocking_state),
    .fields = fields,
    .init = init,
    .update = update,
};

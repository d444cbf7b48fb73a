/* Jacobs' rates with shocks: Janet et al., "Shocking", section 3. */
#include "rule.h"

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  nn_rule_scalars *is = &state->is;
  bool rose = is->step > 1 && is->error > is->last_error;
  bool slow = is->step - is->last_shock >= nn_rule_option(settings, NN_SHOCKING_MRI) &&
              is->last_error - is->error <= nn_rule_option(settings, NN_SHOCKING_MRS);
  if (rose || slow) {
    nn_jacobs_reset(state);
    is->last_shock = is->step;
    is->shocks++;
  } else {
    nn_jacobs_adapt(state, settings);
  }
  nn_jacobs_step(state, settings);
  return NN_RUNNING;
}

const nn_rule nn_shocking = {
    .name = "shocking",
    .reads_error = true,
    .options = nn_jacobs_options,
    .option_count = NN_SHOCKING_OPTION_COUNT,
    .check = nn_jacobs_check,
    .init = nn_jacobs_init,
    .update = update,
};

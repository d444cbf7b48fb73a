/* Rprop with weight backtracking: Riedmiller and Braun (1993). */
#include "rule.h"

typedef struct {
  double *rates, *last_signs;
} rprop_plus_state;

static const nn_state_field fields[] = {NN_PER_WEIGHT(rprop_plus_state, rates),
                                        NN_PER_WEIGHT(rprop_plus_state, last_signs),
                                        NN_END_OF_FIELDS};

static void init(nn_rule_state *state, const nn_settings *settings) {
  rprop_plus_state *own = state->own;
  nn_fill_first_rates(own->rates, state->count, settings);
}

NN_ALWAYS_INLINE nn_outcome update_each(nn_rule_state *state,
                                        const nn_settings *restrict settings) {
  rprop_plus_state *own = state->own;
  NN_EACH_WEIGHT (i, state) {
    double sign = nn_sign(state->gradient[i]), agreement = own->last_signs[i] * sign;
    double old_rate = own->rates[i], rate = nn_adapted_rate(old_rate, agreement, settings);
    /* neuralnet backtracks by a step at the old rate: the weight may not get its old bits back. */
    state->move[i] = -sign * nn_if_negative(agreement, old_rate, rate);
    own->rates[i] = rate;
    own->last_signs[i] = nn_if_negative(agreement, 0, sign);
  }
  return NN_RUNNING;
}

NN_VECTORISED_UPDATE(update, update_each)

const nn_rule nn_rprop_plus = {
    .name = "rprop+",
    .in_neuralnet = true,
    .reads = NN_READS_SIGNS,
    .takes = NN_TAKES_LIMITS_AND_FACTORS,
    .state_size = sizeof(rprop_plus_state),
    .fields = fields,
    .init = init,
    .update = update,
};

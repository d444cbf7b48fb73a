/* Rprop without backtracking: Riedmiller (1994). */
#include "rule.h"

const nn_state_field nn_rprop_fields[] = {NN_PER_WEIGHT(nn_rprop_state, rates),
                                          NN_PER_WEIGHT(nn_rprop_state, last_gradient),
                                          NN_END_OF_FIELDS};

void nn_fill_first_rates(double *rates, size_t count, const nn_settings *settings) {
  double rate = 0.1; /* where neuralnet starts, whatever its arguments */
  if (!nn_rule_of(settings)->in_neuralnet) {
    rate = isnan(settings->learningrate)
               ? nn_min(nn_max(rate, settings->rate_min), settings->rate_max)
               : settings->learningrate;
  }
  for (size_t i = 0; i < count; i++) rates[i] = rate;
}

void nn_rprop_init(nn_rule_state *state, const nn_settings *settings) {
  nn_rprop_state *own = state->own;
  nn_fill_first_rates(own->rates, state->count, settings);
}

NN_ALWAYS_INLINE nn_outcome adapt_each(nn_rule_state *state, const nn_settings *restrict settings) {
  nn_rprop_state *own = state->own;
  NN_EACH_WEIGHT (i, state) {
    /* The product may underflow to 0, as it does in neuralnet. */
    double agreement = own->last_gradient[i] * state->gradient[i];
    own->rates[i] = nn_adapted_rate(own->rates[i], agreement, settings);
    own->last_gradient[i] = state->gradient[i];
  }
  return NN_RUNNING;
}

NN_VECTORISED_UPDATE(adapt, adapt_each)

void nn_rprop_adapt(nn_rule_state *state, const nn_settings *settings) { adapt(state, settings); }

NN_ALWAYS_INLINE nn_outcome step_each(nn_rule_state *state) {
  nn_rprop_state *own = state->own;
  NN_EACH_WEIGHT (i, state) {
    state->move[i] = -nn_sign(state->gradient[i]) * own->rates[i];
  }
  return NN_RUNNING;
}

NN_VECTORISED(nn_outcome, step, step_each, (nn_rule_state * state), (state))

void nn_rprop_step(nn_rule_state *state) { step(state); }

static nn_outcome update(nn_rule_state *state, const nn_settings *settings) {
  adapt(state, settings);
  return step(state);
}

const nn_rule nn_rprop_minus = {
    .name = "rprop-",
    .in_neuralnet = true,
    .reads = NN_READS_PRODUCTS,
    .takes = NN_TAKES_LIMITS_AND_FACTORS,
    NN_RPROP_STATE,
    .init = nn_rprop_init,
    .update = update,
};

/* Jacobs' adaptive rates, as Janet et al. modify them in "Shocking", Eq. 1 and 2. */
#include "rule.h"

const nn_option_range nn_jacobs_options[] = {
    [NN_JACOBS_THETA] = {.option = {.name = "theta",
                                    .help = "the weight of the past in the average gradient",
                                    .initial = 0.1},
                         .lowest = 0,
                         .highest = 1},
    [NN_JACOBS_KAPPA] = {.option = {.name = "kappa",
                                    .help = "the factor by which a rate grows",
                                    .initial = 1.1},
                         .lowest = 1,
                         .highest = DBL_MAX},
    [NN_JACOBS_PHI] = {.option = {.name = "phi",
                                  .help = "the factor by which a rate shrinks",
                                  .initial = 0.5},
                       .lowest = 0,
                       .highest = 1,
                       .above_lowest = true},
    [NN_JACOBS_MAX_RATE] = {.option = {.name = "max_rate",
                                       .help = "a rate this large grows no further",
                                       .initial = 1},
                            .lowest = 0,
                            .highest = INFINITY,
                            .above_lowest = true},
    [NN_SHOCKING_MRI] = {.option = {.name = "mri",
                                    .help =
                                        "the steps after a shock before slowness brings another",
                                    .initial = 100},
                         .lowest = 1,
                         .highest = INFINITY,
                         .whole = true},
    [NN_SHOCKING_MRS] = {.option = {.name = "mrs",
                                    .help = "the fall in error a step that counts as slow",
                                    .initial = 0.01},
                         .lowest = 0,
                         .highest = INFINITY},
};

static const nn_state_field fields[] = {NN_PER_WEIGHT(nn_jacobs_state, rates),
                                        NN_PER_WEIGHT(nn_jacobs_state, average_gradient),
                                        NN_SCALAR(nn_jacobs_state, first_rate), NN_END_OF_FIELDS};

void nn_jacobs_init(nn_rule_state *state, const nn_settings *settings) {
  nn_jacobs_state *own = state->own;
  /* The gradient is a sum over rows, so no one rate suits all data. Unless the user gives one, take
   * the rate that would move the steepest weight by 0.1. */
  double steepest = 1;
  for (size_t i = 0; i < state->count; i++) steepest = nn_max(steepest, fabs(state->gradient[i]));
  own->first_rate = isnan(settings->learningrate) ? 0.1 / steepest : settings->learningrate;
  nn_jacobs_reset(state);
}

void nn_jacobs_reset(nn_rule_state *state) {
  nn_jacobs_state *own = state->own;
  for (size_t i = 0; i < state->count; i++) own->rates[i] = own->first_rate;
}

void nn_jacobs_adapt(nn_rule_state *state, const nn_settings *settings) {
  nn_jacobs_state *own = state->own;
  const double max_rate = nn_rule_option(settings, NN_JACOBS_MAX_RATE);
  const double kappa = nn_rule_option(settings, NN_JACOBS_KAPPA);
  const double phi = nn_rule_option(settings, NN_JACOBS_PHI);
  NN_EACH_WEIGHT (i, state) {
    double growth = own->rates[i] < max_rate ? kappa : 1;
    own->rates[i] *= nn_if_positive(state->gradient[i] * own->average_gradient[i], growth, phi);
  }
}

void nn_jacobs_step(nn_rule_state *state, const nn_settings *settings) {
  nn_jacobs_state *own = state->own;
  const double theta = nn_rule_option(settings, NN_JACOBS_THETA);
  NN_EACH_WEIGHT (i, state) {
    own->average_gradient[i] = theta * own->average_gradient[i] + (1 - theta) * state->gradient[i];
    state->move[i] = -own->rates[i] * state->gradient[i];
  }
}

static nn_outcome update(nn_rule_state *state, const nn_settings *restrict settings) {
  nn_jacobs_adapt(state, settings);
  nn_jacobs_step(state, settings);
  return NN_RUNNING;
}

const nn_rule nn_jacobs = {
    .name = "jacobs",
    .options = nn_jacobs_options,
    .option_count = NN_SHOCKING_MRI, /* those before it */
    .takes = NN_TAKES_RATE,
    .state_size = sizeof(nn_jacobs_state),
    .fields = fields,
    .init = nn_jacobs_init,
    .update = update,
};

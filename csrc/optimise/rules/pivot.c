/* What the forms of GRprop share: one weight, the pivot, gets its rate from all the others. */
#include "rule.h"

enum { CORRECT_ALWAYS, CORRECT_WHEN_NEEDED };

const nn_option_range nn_grprop_options[] = {
    [NN_GRPROP_PIVOT] = {.option = {.name = "pivot",
                                    .help = "the smallest absolute gradient, or the smallest rate",
                                    .choices = {"sag", "slr"}}},
    [NN_GRPROP_DELTA] = {.option = {.name = "delta",
                                    .help = "the slope that the pivot's rate aims at",
                                    .initial = 1e-6},
                         .lowest = 0,
                         .highest = DBL_MAX,
                         .above_lowest = true},
    [NN_GRPROP_CORRECT] = {.option = {.name = "correct",
                                      .help = "on every step, or only if the slope is above -delta",
                                      .choices = {"always", "needed"}}},
};

size_t nn_pivot(const nn_rule_state *state, const double *rates, nn_pivot_kind kind) {
  size_t pivot = 0;
  while (state->gradient[pivot] == 0) pivot++;
  double smallest = INFINITY;
  for (size_t i = pivot; i < state->count; i++) {
    /* A rate keeps its sign, since a negative lower limit allows negative ones. */
    double key = kind == NN_PIVOT_SAG ? fabs(state->gradient[i]) : rates[i];
    if (key < smallest && state->gradient[i] != 0) smallest = key, pivot = i;
  }
  return pivot;
}

size_t nn_grprop_prepare(nn_rule_state *state, const nn_settings *settings, double (*term)(double),
                         double *others) {
  const nn_rprop_state *own = state->own;
  nn_rprop_adapt(state, settings);
  size_t pivot =
      nn_pivot(state, own->rates, (nn_pivot_kind)nn_rule_option(settings, NN_GRPROP_PIVOT));
  double sum = 0;
  for (size_t i = 0; i < state->count; i++) {
    if (i != pivot) sum += own->rates[i] * term(state->gradient[i]);
  }
  *others = sum;
  return pivot;
}

bool nn_grprop_corrects(const nn_settings *settings, double plain_slope) {
  return nn_rule_option(settings, NN_GRPROP_CORRECT) == CORRECT_ALWAYS ||
         plain_slope > -nn_rule_option(settings, NN_GRPROP_DELTA);
}

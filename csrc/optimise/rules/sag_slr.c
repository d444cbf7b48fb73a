/* GRprop as neuralnet has it: Eq. 1 of Bailey (2015), with the pivot's rate clamped to the limits
 * and kept. The clamp is what stalls it in that paper's Figure 3. */
#include "rule.h"

static const double DELTA = 1e-6;

static nn_outcome update(nn_rule_state *state, const nn_settings *settings, nn_pivot_kind kind) {
  const nn_rprop_state *own = state->own;
  nn_rprop_adapt(state, settings);
  size_t pivot = nn_pivot(state, own->rates, kind);
  long double others = 0;
  for (size_t i = 0; i < state->count; i++) {
    if (i != pivot && state->gradient[i] != 0)
      others = nn_add_as_r(others, own->rates[i] * state->gradient[i], state->has_short_sums);
  }
  double rate = -((double)others + DELTA) / state->gradient[pivot];
  own->rates[pivot] = nn_min(settings->rate_max, nn_max(settings->rate_min, rate));
  state->events.clamped_pivots += own->rates[pivot] != rate;
  nn_rprop_step(state);
  return NN_RUNNING;
}

/* These rules never read their last move, so it can hold the rates to come. */
NN_ALWAYS_INLINE const double *write_coming_rates(const nn_rule_state *state,
                                                  const nn_settings *restrict settings) {
  const nn_rprop_state *own = state->own;
  NN_EACH_WEIGHT (i, state) {
    state->move[i] =
        nn_adapted_rate(own->rates[i], own->last_gradient[i] * state->gradient[i], settings);
  }
  return state->move;
}

NN_VECTORISED(const double *, coming_rates, write_coming_rates,
              (const nn_rule_state *state, const nn_settings *restrict settings), (state, settings))

/* Whether the pivot's rate lies beyond a limit for every gradient within the bound. */
static bool is_clamped(const nn_rule_state *state, const nn_settings *settings, const double *rates,
                       const double *bound, size_t pivot) {
  double sum = DELTA, size = DELTA, doubt = 0;
  for (size_t i = 0; i < state->count; i++) {
    if (i == pivot) continue;
    sum += rates[i] * state->gradient[i];
    size += rates[i] * fabs(state->gradient[i]);
    doubt += rates[i] * bound[i];
  }
  /* The margins cover the rounding of both sums, and of the quotient. */
  doubt = 1.01 * doubt + (double)(state->count + 4) * 2 * DBL_EPSILON * size;
  double top = -sum * nn_sign(state->gradient[pivot]), bottom = fabs(state->gradient[pivot]);
  return (top + doubt) / (bottom - bound[pivot]) < 0.99 * settings->rate_min ||
         (top - doubt) / (bottom + bound[pivot]) > 1.01 * settings->rate_max;
}

static bool sag_is_decided(const nn_rule_state *state, const nn_settings *settings,
                           const double *bound) {
  size_t pivot = nn_pivot(state, NULL, NN_PIVOT_SAG);
  double ceiling = fabs(state->gradient[pivot]) + bound[pivot];
  for (size_t i = 0; i < state->count; i++) {
    double gradient = fabs(state->gradient[i]);
    if (gradient - bound[i] <= ceiling && gradient != 0 && i != pivot) return false;
  }
  return is_clamped(state, settings, coming_rates(state, settings), bound, pivot);
}

static bool slr_is_decided(const nn_rule_state *state, const nn_settings *settings,
                           const double *bound) {
  const double *rates = coming_rates(state, settings);
  return is_clamped(state, settings, rates, bound, nn_pivot(state, rates, NN_PIVOT_SLR));
}

/* The weight that keeps the run from converging has a rate that will not move it. */
static nn_cause diagnose(const nn_rule_state *state, const nn_settings *settings) {
  const nn_rprop_state *own = state->own;
  size_t steepest = 0;
  for (size_t i = 1; i < state->count; i++) {
    if (fabs(state->gradient[i]) > fabs(state->gradient[steepest])) steepest = i;
  }
  return state->step > 1 && own->rates[steepest] <= 10 * settings->rate_min ? NN_STALLED
                                                                            : NN_NO_CAUSE;
}

static nn_outcome sag_update(nn_rule_state *state, const nn_settings *settings) {
  return update(state, settings, NN_PIVOT_SAG);
}

static nn_outcome slr_update(nn_rule_state *state, const nn_settings *settings) {
  return update(state, settings, NN_PIVOT_SLR);
}

const nn_rule nn_sag = {
    .name = "sag",
    .in_neuralnet = true,
    .reads = NN_READS_PRODUCTS,
    .takes = NN_TAKES_LIMITS_AND_FACTORS,
    NN_RPROP_STATE,
    .init = nn_rprop_init,
    .update = sag_update,
    .is_decided = sag_is_decided,
    .diagnose = diagnose,
};

const nn_rule nn_slr = {
    .name = "slr",
    .in_neuralnet = true,
    .reads = NN_READS_PRODUCTS,
    .takes = NN_TAKES_LIMITS_AND_FACTORS,
    NN_RPROP_STATE,
    .init = nn_rprop_init,
    .update = slr_update,
    .is_decided = slr_is_decided,
    .diagnose = diagnose,
};

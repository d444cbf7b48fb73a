/* The activations of a pass with a bound, for each tier. docs/error-bound.md derives how far an
 * output and its slope can be from the exact pass's, given that z is within `drift` of that pass's
 * z. */
#include "../fast/bound_constants.h"
#include "fast_activations.h"
#include "fast_products.h"

typedef struct {
  vec value;
  mask is_in_doubt; /* elsewhere both passes have this very value */
  vec overflow;     /* 0, or NaN where one pass may have 0 and the other not */
} bracketed;

/* `half` is half_power(y) for the logistic, and half_power(|y|) for tanh. */
INLINE bracketed bracket(nn_activation_kind kind, vec y, vec half, vec drift) {
  const vec one = splat(1), base = kind == NN_LOGISTIC ? half : tanh_gap_of(half);
  const vec middle = splat(kind == NN_LOGISTIC ? 2 : -1);
  const vec low = multiply_add(base, multiply_add(drift, splat(-2), middle), one);
  const vec high = multiply_add(base, multiply_add(drift, splat(2), middle), one);
  return (bracketed){kind == NN_LOGISTIC ? logistic_of(half) : with_sign_of(y, 1 - base),
                     low != high, high - high};
}

/* D */
INLINE vec doubt_of(nn_activation_kind kind, bracketed output, vec drift) {
  const vec slope = plain_slope(kind, output.value), rounding = splat(NN_ACTIVATION_ROUNDING);
  return only(
      output.is_in_doubt,
      kind == NN_LOGISTIC
          ? multiply_add(drift, slope, multiply_add(output.value, rounding, output.overflow))
          : multiply_add(NN_TANH_CURVATURE * drift, slope, rounding));
}

/* t - s */
INLINE vec excess_of(nn_activation_kind kind, bracketed output, vec margin) {
  return only(output.is_in_doubt, kind == NN_LOGISTIC
                                      ? multiply_add(output.value, margin, splat(NN_LEAST_SIZE))
                                      : margin);
}

/* Puts rho where the layer's D will be. */
FUNCTION void find_drifts(const nn_tile *tile, size_t l) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  forward_product job = {.in = tile->layers[l - (l > 0)].doubts,
                         .weights = layer->envelope + 1,
                         .starts = layer->rounding,
                         .terms = l > 0 ? layer->inputs - 1 : 0,
                         .units = layer->units,
                         .weight_step = layer->inputs,
                         .start_step = 1,
                         .out = tile->layers[l].doubts};
  if (layer->is_wide) {
    sum_doubts(tile, job.in, layer->reach, job.terms);
    job.in = tile->row_doubts, job.weights = tile->plan->ones, job.terms = 1, job.weight_step = 0;
  }
  multiply_forward(&job, tile->strips);
}

INLINE void activate_coarsely(const nn_tile *tile, size_t l, const nn_activation_kind kind) {
  double *values = tile->layers[l].values;
  const size_t step = nn_strip_size(tile->plan->layers[l].units), end = tile->strips * step;
  for (size_t strip = 0; strip < end; strip += step) {
    for (size_t at = strip + NN_STRIP; at < strip + step; at += GROUP_ROWS) {
      NN_UNROLLED (k, GROUP) {
        const vec a = coarse_logistic(load(values + at + k * LANES));
        store(values + at + k * LANES,
              kind == NN_LOGISTIC ? a : multiply_add(a, splat(-2), splat(1)));
      }
    }
  }
}

INLINE vec half_of(nn_activation_kind kind, vec y) {
  return half_power(kind == NN_LOGISTIC ? y : magnitude(y));
}

/* Also gives each output's doubt. By rows, a later layer's drifts are waiting in their place. */
INLINE void activate_sharply(const nn_tile *tile, size_t l, const nn_activation_kind kind,
                             const nn_tier tier, const bool drifts_by_row) {
  const nn_fast_plan *plan = tile->plan;
  const size_t step = nn_strip_size(plan->layers[l].units), end = tile->strips * step;
  double *values = tile->layers[l].values, *doubts = tile->layers[l].doubts;
  const double *roundings = plan->layers[l].rounding;
  const vec layer_drift = splat(plan->relative->drifts[l]), margin = splat(plan->relative->margin);
  vec half[GROUP], worst_drift = {0}, worst_doubt = {0};
  NN_UNROLLED (k, GROUP) half[k] = half_of(kind, load(values + NN_STRIP + k * LANES));
  for (size_t strip = 0; strip < end; strip += step) {
    for (size_t at = strip + NN_STRIP; at < strip + step; at += GROUP_ROWS) {
      /* Each round also starts the next, since one long chain would keep the processor waiting. */
      const size_t after = at + GROUP_ROWS, next = after < strip + step ? after
                                                   : after < end        ? after + NN_STRIP
                                                                        : 0;
      vec drift[GROUP], doubt[GROUP];
      NN_UNROLLED (k, GROUP) {
        drift[k] = drifts_by_row        ? load(doubts + at + k * LANES)
                   : tier == NN_BY_ROWS ? splat(roundings[(at - strip) / NN_STRIP - 1])
                                        : layer_drift;
        const bracketed output = bracket(kind, load(values + at + k * LANES), half[k], drift[k]);
        doubt[k] =
            tier == NN_BY_ROWS ? doubt_of(kind, output, drift[k]) : excess_of(kind, output, margin);
        half[k] = half_of(kind, load(values + next + k * LANES));
        store(values + at + k * LANES, output.value);
        store(doubts + at + k * LANES, doubt[k]);
      }
      if (tier == NN_BY_ROWS) worst_doubt = higher(highest_of_group(doubt), worst_doubt);
      if (drifts_by_row) worst_drift = higher(highest_of_group(drift), worst_drift);
    }
  }
  if (tier == NN_BY_ROWS && l + 1 < plan->layer_count)
    tile->layers[l + 1].input_doubt = highest_lane(worst_doubt);
  if (drifts_by_row)
    tile->totals->worst_drift = nn_max(highest_lane(worst_drift), tile->totals->worst_drift);
}

INLINE void activate_for_tier(const nn_tile *tile, size_t l, const nn_activation_kind kind) {
  const nn_tier tier = tile->plan->tier;
  tier == NN_COARSE     ? activate_coarsely(tile, l, kind)
  : tier == NN_RELATIVE ? activate_sharply(tile, l, kind, NN_RELATIVE, false)
  : l == 0              ? activate_sharply(tile, l, kind, NN_BY_ROWS, false)
                        : activate_sharply(tile, l, kind, NN_BY_ROWS, true);
}

APART void activate_with_bound(const nn_tile *tile, size_t l) {
  const nn_activation_kind kind = tile->plan->layers[l].kind;
  /* A linear output's sum and drift are its value and doubt. */
  if (tile->plan->tier == NN_BY_ROWS && (l > 0 || kind == NN_LINEAR)) find_drifts(tile, l);
  if (kind == NN_LOGISTIC) activate_for_tier(tile, l, NN_LOGISTIC);
  if (kind == NN_TANH) activate_for_tier(tile, l, NN_TANH);
}

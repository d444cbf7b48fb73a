/* A tile's way forward through one layer. */
#include "fast_activations.h"
#include "fast_products.h"
#include "fast_sparse.h"

/* What the bound needs of an activation. By rows, the drift rho is the unit's or the row's. */
typedef enum { NO_BOUND, NO_DRIFT, DRIFT_OF_UNIT, DRIFT_OF_ROW } drift_source;

/* Turns sums into outputs and slopes, and drifts into doubts. */
INLINE void activate_tile(const nn_tile *tile, size_t l, const nn_activation_kind kind,
                          const drift_source source) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  const nn_tile_layer own = tile->layers[l];
  const size_t step = nn_strip_size(layer->units), end = tile->strips * step;
  const bool by_rows = source >= DRIFT_OF_UNIT;
  /* With the doubts one loop would be so long that the processor could not overlap its rounds. */
  const bool in_two_loops = by_rows && kind != NN_LINEAR;
  vec z[GROUP], half[GROUP], worst_drift = {0}, worst_doubt = {0};
  for (size_t strip = 0; in_two_loops && strip < end; strip += step) {
    for (size_t at = strip + NN_STRIP; at < strip + step; at += GROUP_ROWS) {
      NN_UNROLLED (k, GROUP) z[k] = load(own.values + at + k * LANES);
      fast_exponentials(kind, true, z, half);
      NN_UNROLLED (k, GROUP) store(own.deltas + at + k * LANES, half[k]);
    }
  }
  const double *roundings = layer->rounding;
  for (size_t strip = 0; strip < end; strip += step) {
    for (size_t i = 0; i < step - NN_STRIP; i += GROUP_ROWS) {
      const size_t at = strip + NN_STRIP + i;
      const vec rounding = splat(source == DRIFT_OF_UNIT ? roundings[i / NN_STRIP] : 0);
      vec drift[GROUP];
      activated out;
      NN_UNROLLED (k, GROUP) {
        z[k] = load(own.values + at + k * LANES);
        if (in_two_loops) half[k] = load(own.deltas + at + k * LANES);
        drift[k] = source == DRIFT_OF_ROW ? load(own.doubts + at + k * LANES) : rounding;
      }
      if (!in_two_loops) fast_exponentials(kind, source != NO_BOUND, z, half);
      fast_activate(kind, z, half, drift, &out);
      NN_UNROLLED (k, GROUP) {
        if (kind != NN_LINEAR) store(own.values + at + k * LANES, out.value[k]);
        store(own.deltas + at + k * LANES, out.slope[k]);
        if (by_rows) store(own.doubts + at + k * LANES, out.doubt[k]);
      }
      if (by_rows) worst_doubt = higher(highest_of_group(out.doubt), worst_doubt);
      if (source == DRIFT_OF_ROW) worst_drift = higher(highest_of_group(drift), worst_drift);
    }
  }
  if (by_rows && l + 1 < tile->plan->layer_count) {
    tile->layers[l + 1].input_doubt = highest_lane(worst_doubt);
  }
  if (source == DRIFT_OF_ROW && kind != NN_LINEAR) {
    tile->totals->worst_drift = nn_max(highest_lane(worst_drift), tile->totals->worst_drift);
  }
}

INLINE void activate_with_bound(const nn_tile *tile, size_t l, const nn_activation_kind kind) {
  if (tile->plan->wants & NN_ERROR) {
    activate_tile(tile, l, kind, NO_BOUND);
  } else if (l == 0 && tile->plan->wants & NN_UNIT_BOUNDS) {
    activate_tile(tile, l, kind, DRIFT_OF_UNIT);
  } else if (kind != NN_LINEAR) { /* a linear output's sum and drift are its value and doubt */
    tile->plan->wants &NN_UNIT_BOUNDS ? activate_tile(tile, l, kind, DRIFT_OF_ROW)
                                      : activate_tile(tile, l, kind, NO_DRIFT);
  }
}

/* Puts rho where the layer's D will be. */
INLINE void find_drifts(const nn_tile *tile, size_t l) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  forward_product job = {.in = tile->layers[l - 1].doubts,
                         .weights = layer->envelope + 1,
                         .starts = layer->rounding,
                         .terms = layer->inputs - 1,
                         .units = layer->units,
                         .weight_step = layer->inputs,
                         .start_step = 1,
                         .out = tile->layers[l].doubts};
  if (layer->reach) {
    sum_doubts(tile, job.in, layer->reach, job.terms);
    job.in = tile->row_doubts, job.weights = tile->plan->ones, job.terms = 1, job.weight_step = 0;
  }
  multiply_forward(&job, tile->strips);
}

FUNCTION void forward(const nn_tile *tile, size_t l) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  if (l == 0 && tile->entries) {
    sparse_forward(tile);
  } else {
    multiply_forward(&(forward_product){.in = layer_inputs(tile, l),
                                        .weights = layer->weights + 1,
                                        .starts = layer->weights,
                                        .terms = layer->inputs - 1,
                                        .units = layer->units,
                                        .weight_step = layer->inputs,
                                        .start_step = layer->inputs,
                                        .out = tile->layers[l].values},
                     tile->strips);
  }
  if (l > 0 && tile->plan->wants & NN_UNIT_BOUNDS) find_drifts(tile, l);
  switch (layer->kind) {
    case NN_LINEAR:
      activate_with_bound(tile, l, NN_LINEAR);
      break;
    case NN_LOGISTIC:
      activate_with_bound(tile, l, NN_LOGISTIC);
      break;
    case NN_TANH:
      activate_with_bound(tile, l, NN_TANH);
      break;
    case NN_RELU:
      activate_tile(tile, l, NN_RELU, NO_BOUND);
      break;
    case NN_SOFTPLUS:
      activate_tile(tile, l, NN_SOFTPLUS, NO_BOUND);
      break;
    case NN_SOFTMAX: /* the head applies it */
    case NN_CUSTOM:  /* only the exact pass calls back */
      break;
  }
}

/* A tile's way back: the deltas, and the bounds on them. */
#include "../fast/bound_constants.h"
#include "fast_products.h"

/* GROUP_ROWS rows of one unit. Each factor of its delta is within its doubt of the exact pass's. */
typedef struct {
  vec slope[GROUP], slope_doubt[GROUP], back[GROUP], back_doubt[GROUP];
} delta_factors;

/* Stores the deltas and their doubts E at `at`. Returns the rows' share of the unit's bound. */
INLINE vec store_bounded_deltas(const delta_factors *in, const nn_tile_layer *own, size_t at) {
  vec shares[GROUP];
  NN_UNROLLED (k, GROUP) {
    vec delta = in->slope[k] * in->back[k];
    /* U: if this rounds to 0, so do both deltas. */
    vec most = (in->slope[k] + in->slope_doubt[k]) * (magnitude(in->back[k]) + in->back_doubt[k]);
    vec doubt = only(most != 0, (most - magnitude(delta)) + NN_DELTA_UNDERFLOW);
    shares[k] = multiply_add(most, splat(own->input_doubt), doubt);
    store(own->deltas + at + k * LANES, delta);
    store(own->delta_doubts + at + k * LANES, doubt);
  }
  return sum_of_group(shares);
}

INLINE void output_deltas(const nn_tile *tile, const bool has_slope, const bool by_rows) {
  const nn_fast_layer *layer = &tile->plan->layers[tile->plan->layer_count - 1];
  const nn_tile_layer own = tile->layers[tile->plan->layer_count - 1];
  const size_t step = nn_strip_size(layer->units), end = tile->strips * step;
  const double *targets = tile->targets;
  const vec rounding_share = splat(tile->plan->rounding_share);
  vec worst_miss = {0};
  for (size_t j = 0, column = NN_STRIP; j < layer->units; j++, column += NN_STRIP) {
    vec share = {0};
    FOR_EACH_GROUP (first, end, step) {
      delta_factors factors;
      vec misses[GROUP];
      NN_UNROLLED (k, GROUP) {
        const size_t at = first + column + k * LANES;
        const mask is_real = load(targets + first + k * LANES) != 0;
        factors.back[k] = only(is_real, load(own.values + at) - load(targets + at));
        factors.slope[k] = has_slope ? load(own.deltas + at) : splat(1);
        misses[k] = magnitude(factors.back[k]);
        if (!by_rows) {
          store(own.deltas + at, factors.slope[k] * factors.back[k]);
          continue;
        }
        vec doubt = load(own.doubts + at);
        factors.slope_doubt[k] = has_slope ? doubt : splat(0);
        factors.back_doubt[k] =
            only(is_real, multiply_add(misses[k], rounding_share, NN_SLACK * doubt));
      }
      if (by_rows) share += store_bounded_deltas(&factors, &own, first + column);
      worst_miss = higher(highest_of_group(misses), worst_miss);
    }
    if (by_rows) add_to(tile->unit_lanes + (layer->first_unit + j) * NN_SUM_LANES, share);
  }
  tile->totals->worst_miss = nn_max(highest_lane(worst_miss), tile->totals->worst_miss);
}

/* For a pass that stands in for the exact one. */
FUNCTION void find_output_deltas(const nn_tile *tile) {
  const bool has_slope = nn_output_has_slope(tile->plan);
  if (tile->plan->wants & NN_UNIT_BOUNDS) {
    has_slope ? output_deltas(tile, true, true) : output_deltas(tile, false, true);
  } else {
    has_slope ? output_deltas(tile, true, false) : output_deltas(tile, false, false);
  }
}

INLINE void backward_block(const nn_tile *tile, size_t l, block part, const int units,
                           const bool by_rows) {
  const nn_fast_layer *layer = &tile->plan->layers[l], *next = layer + 1;
  const nn_tile_layer own = tile->layers[l], after = tile->layers[l + 1];
  const size_t step = nn_strip_size(layer->units), next_step = nn_strip_size(next->units);
  const size_t terms = next->units, weight_step = next->inputs;
  const double *weights = next->weights + 1 + part.first_unit;
  const size_t doubt_terms = next->reach ? 1 : terms;
  const double *doubts = next->reach ? tile->row_doubts : after.delta_doubts;
  const double *envelope =
      !by_rows ? NULL : (next->reach ? next->reach : next->envelope + 1) + part.first_unit;
  vec shares[MOST_UNIT_BLOCK] = {0};
  for (size_t strip = part.first_strip; strip < part.end_strip; strip++) {
    for (size_t row = 0; row < NN_STRIP; row += GROUP_ROWS) {
      const size_t from = strip * next_step + NN_STRIP + row;
      const size_t first = strip * step + (1 + part.first_unit) * NN_STRIP + row;
      vec backs[MOST_UNIT_BLOCK][GROUP] = {0}, back_doubts[MOST_UNIT_BLOCK][GROUP] = {0};
      add_products(after.deltas + from, terms, weights, weight_step, 1, backs, units);
      if (by_rows)
        add_products(doubts + strip * nn_strip_size(doubt_terms) + NN_STRIP + row, doubt_terms,
                     envelope, weight_step, 1, back_doubts, units);
      NN_UNROLLED (j, units) {
        delta_factors factors;
        NN_UNROLLED (k, GROUP) {
          const size_t at = first + j * NN_STRIP + k * LANES;
          factors.slope[k] = load(own.deltas + at);
          factors.back[k] = backs[j][k];
          factors.back_doubt[k] = back_doubts[j][k];
          if (by_rows) factors.slope_doubt[k] = load(own.doubts + at);
          if (!by_rows) store(own.deltas + at, factors.slope[k] * factors.back[k]);
        }
        if (by_rows) shares[j] += store_bounded_deltas(&factors, &own, first + j * NN_STRIP);
      }
    }
  }
  NN_UNROLLED (j, units * by_rows) {
    add_to(tile->unit_lanes + (layer->first_unit + part.first_unit + j) * NN_SUM_LANES, shares[j]);
  }
}

FUNCTION void find_hidden_deltas(const nn_tile *tile, size_t l) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  if (tile->plan->wants & NN_UNIT_BOUNDS) {
    if (layer[1].reach)
      sum_doubts(tile, tile->layers[l + 1].delta_doubts, tile->plan->ones, layer[1].units);
#define CALL(n) \
  if (n <= (UNIT_BLOCK + 1) / 2) backward_block(tile, l, part, n, true)
    FOR_EACH_BLOCK(part, tile->strips, 2 * layer[1].units, layer->units, (UNIT_BLOCK + 1) / 2, CALL)
#undef CALL
  } else {
#define CALL(n) backward_block(tile, l, part, n, false)
    FOR_EACH_BLOCK(part, tile->strips, layer[1].units, layer->units, UNIT_BLOCK, CALL)
#undef CALL
  }
}

/* A tile's way back: the deltas, and the bounds on them. */
#include "../fast/bound_constants.h"
#include "fast_activations.h"
#include "fast_products.h"

/* GROUP_ROWS rows of one unit. Each factor of its delta is within its doubt of the exact pass's. */
typedef struct {
  vec slope[GROUP], slope_doubt[GROUP], back[GROUP], back_doubt[GROUP];
} delta_factors;

/* Stores the deltas and their doubts E at `at`. Returns the rows' share of the unit's bound. */
INLINE vec store_bounded_deltas(const delta_factors *in, const nn_tile_layer *own, size_t at,
                                vec underflow) {
  vec shares[GROUP];
  NN_UNROLLED (k, GROUP) {
    vec delta = in->slope[k] * in->back[k];
    /* U: if this rounds to 0, so do both deltas. */
    vec most = (in->slope[k] + in->slope_doubt[k]) * (magnitude(in->back[k]) + in->back_doubt[k]);
    vec doubt = only(most != 0, (most - magnitude(delta)) + underflow);
    shares[k] = multiply_add(most, splat(own->input_doubt), doubt);
    store(own->deltas + at + k * LANES, delta);
    store(own->delta_doubts + at + k * LANES, doubt);
  }
  return sum_of_group(shares);
}

/* The relative tier keeps each row's R in one column. */
INLINE double *row_sizes(const nn_tile *tile, size_t strip) {
  return tile->row_doubts + strip * nn_strip_size(1) + NN_STRIP;
}

INLINE vec row_size_of(vec sum) { return only(sum != 0, sum + 1); }

/* `sloped` is the output's activation, or NN_LINEAR if its delta has no slope in it. */
INLINE void output_deltas(const nn_tile *tile, const nn_activation_kind sloped,
                          const nn_tier tier) {
  const nn_fast_layer *layer = &tile->plan->layers[tile->plan->layer_count - 1];
  const nn_tile_layer own = tile->layers[tile->plan->layer_count - 1];
  const size_t step = nn_strip_size(layer->units), strips = tile->strips;
  const bool has_slope = sloped != NN_LINEAR, is_linear = !has_slope && layer->kind == NN_LINEAR;
  const double *targets = tile->targets;
  double *unit_lanes = tile->unit_lanes + layer->first_unit * NN_SUM_LANES;
  const vec underflow = splat(tile->plan->delta_underflow);
  const vec rounding_share = splat(tile->plan->rounding_share);
  const vec linear_size = splat(tier == NN_RELATIVE ? tile->plan->relative->linear_size : 0);
  vec worst_miss = {0};
  for (size_t strip = 0; strip < strips; strip++) {
    for (size_t row = 0; row < NN_STRIP; row += GROUP_ROWS) {
      const size_t first = strip * step + row;
      vec weights[GROUP], total[GROUP] = {0};
      NN_UNROLLED (k, GROUP) weights[k] = load(targets + first + k * LANES);
      double *lanes = unit_lanes;
      for (size_t column = NN_STRIP; column < step; column += NN_STRIP, lanes += NN_SUM_LANES) {
        delta_factors factors;
        vec misses[GROUP], sizes[GROUP];
        NN_UNROLLED (k, GROUP) {
          const size_t at = first + column + k * LANES;
          const vec output = load(own.values + at), miss = output - load(targets + at);
          factors.back[k] = weights[k] * miss;
          factors.slope[k] = has_slope ? plain_slope(sloped, output) : splat(1);
          misses[k] = magnitude(miss);
          if (tier != NN_BY_ROWS) store(own.deltas + at, factors.slope[k] * factors.back[k]);
          if (tier == NN_RELATIVE) {
            const vec size = is_linear ? linear_size
                                       : plain_slope(has_slope ? sloped : NN_LOGISTIC, output) +
                                             load(own.doubts + at);
            sizes[k] =
                NN_RELATIVE_SCALE * weights[k] * (misses[k] + size) * (has_slope ? size : splat(1));
            store(own.delta_doubts + at, sizes[k]);
            total[k] += sizes[k];
          } else if (tier == NN_BY_ROWS) {
            const vec doubt = load(own.doubts + at);
            factors.slope_doubt[k] = has_slope ? doubt : splat(0);
            factors.back_doubt[k] =
                weights[k] * multiply_add(misses[k], rounding_share, NN_SLACK * doubt);
          }
        }
        if (tier == NN_RELATIVE) add_to(lanes, sum_of_group(sizes));
        if (tier == NN_BY_ROWS)
          add_to(lanes, store_bounded_deltas(&factors, &own, first + column, underflow));
        worst_miss = higher(highest_of_group(misses), worst_miss);
      }
      NN_UNROLLED (k, GROUP * (tier == NN_RELATIVE))
        store(row_sizes(tile, strip) + row + k * LANES, row_size_of(total[k]));
    }
  }
  tile->totals->worst_miss = nn_max(highest_lane(worst_miss), tile->totals->worst_miss);
}

INLINE void output_deltas_of_tier(const nn_tile *tile, const nn_tier tier) {
  const nn_fast_plan *plan = tile->plan;
  if (!nn_output_has_slope(plan)) {
    output_deltas(tile, NN_LINEAR, tier);
  } else if (plan->layers[plan->layer_count - 1].kind == NN_LOGISTIC) {
    output_deltas(tile, NN_LOGISTIC, tier);
  } else {
    output_deltas(tile, NN_TANH, tier);
  }
}

/* For a pass that stands in for the exact one. */
FUNCTION void find_output_deltas(const nn_tile *tile) {
  tile->plan->tier == NN_COARSE     ? output_deltas_of_tier(tile, NN_COARSE)
  : tile->plan->tier == NN_RELATIVE ? output_deltas_of_tier(tile, NN_RELATIVE)
                                    : output_deltas_of_tier(tile, NN_BY_ROWS);
}

INLINE void backward_block(const nn_tile *tile, size_t l, block part, const int units,
                           const nn_activation_kind kind, const nn_tier tier) {
  const bool by_rows = tier == NN_BY_ROWS, is_relative = tier == NN_RELATIVE;
  const nn_fast_layer *layer = &tile->plan->layers[l], *next = layer + 1;
  const nn_tile_layer own = tile->layers[l], after = tile->layers[l + 1];
  const size_t step = nn_strip_size(layer->units), next_step = nn_strip_size(next->units);
  const size_t terms = next->units, weight_step = next->inputs;
  const double *weights = next->weights + 1 + part.first_unit;
  const size_t doubt_terms = next->is_wide ? 1 : terms;
  const double *doubts = next->is_wide ? tile->row_doubts : after.delta_doubts;
  const double *envelope =
      !by_rows ? NULL : (next->is_wide ? next->reach : next->envelope + 1) + part.first_unit;
  const double *reach = is_relative ? next->reach + part.first_unit : NULL;
  const vec underflow = splat(tile->plan->delta_underflow);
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
      double *after_sizes = row_sizes(tile, strip) + row, *totals = own.spare + strip * step + row;
      vec total[GROUP] = {0};
      vec after_size[GROUP];
      NN_UNROLLED (k, GROUP * is_relative) {
        after_size[k] = load(after_sizes + k * LANES);
        if (l > 0 && part.first_unit > 0) total[k] = load(totals + k * LANES);
      }
      NN_UNROLLED (j, units) {
        delta_factors factors;
        vec sizes[GROUP];
        NN_UNROLLED (k, GROUP) {
          const size_t at = first + j * NN_STRIP + k * LANES;
          factors.slope[k] = has_plain_slope(kind) ? plain_slope(kind, load(own.values + at))
                                                   : load(own.spare + at);
          factors.back[k] = backs[j][k];
          factors.back_doubt[k] = back_doubts[j][k];
          if (by_rows) factors.slope_doubt[k] = load(own.doubts + at);
          if (!by_rows) store(own.deltas + at, factors.slope[k] * factors.back[k]);
          if (!is_relative) continue;
          sizes[k] = (factors.slope[k] + load(own.doubts + at)) * after_size[k];
          store(own.delta_doubts + at, sizes[k]);
        }
        if (is_relative && l > 0) {
          NN_UNROLLED (k, GROUP) total[k] = multiply_add(sizes[k], splat(reach[j]), total[k]);
        }
        if (is_relative) shares[j] += sum_of_group(sizes);
        if (by_rows)
          shares[j] += store_bounded_deltas(&factors, &own, first + j * NN_STRIP, underflow);
      }
      NN_UNROLLED (k, GROUP * is_relative) {
        if (l == 0) break;
        part.first_unit + units < layer->units
            ? store(totals + k * LANES, total[k])
            : store(after_sizes + k * LANES, row_size_of(total[k]));
      }
    }
  }
  NN_UNROLLED (j, units * (by_rows || is_relative)) {
    add_to(tile->unit_lanes + (layer->first_unit + part.first_unit + j) * NN_SUM_LANES, shares[j]);
  }
}

INLINE void hidden_deltas(const nn_tile *tile, size_t l, const nn_activation_kind kind) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  if (has_plain_slope(kind) && tile->plan->tier == NN_BY_ROWS) {
    if (layer[1].is_wide)
      sum_doubts(tile, tile->layers[l + 1].delta_doubts, tile->plan->ones, layer[1].units);
#define CALL(n) \
  if (n <= (UNIT_BLOCK + 1) / 2) backward_block(tile, l, part, n, kind, NN_BY_ROWS)
    FOR_EACH_BLOCK(part, tile->strips, 2 * layer[1].units, layer->units, (UNIT_BLOCK + 1) / 2, CALL)
#undef CALL
  } else if (has_plain_slope(kind) && tile->plan->tier == NN_RELATIVE) {
#define CALL(n) \
  if (n <= (UNIT_BLOCK + 1) / 2) backward_block(tile, l, part, n, kind, NN_RELATIVE)
    FOR_EACH_BLOCK(part, tile->strips, layer[1].units, layer->units, (UNIT_BLOCK + 1) / 2, CALL)
#undef CALL
  } else {
#define CALL(n) backward_block(tile, l, part, n, kind, NN_COARSE)
    FOR_EACH_BLOCK(part, tile->strips, layer[1].units, layer->units, UNIT_BLOCK, CALL)
#undef CALL
  }
}

FUNCTION void find_hidden_deltas(const nn_tile *tile, size_t l) {
  const nn_activation_kind kind = tile->plan->layers[l].kind;
  kind == NN_LOGISTIC ? hidden_deltas(tile, l, NN_LOGISTIC)
  : kind == NN_TANH   ? hidden_deltas(tile, l, NN_TANH)
                      : hidden_deltas(tile, l, NN_RELU); /* as for any whose slopes are stored */
}

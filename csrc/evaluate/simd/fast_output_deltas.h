/* The output layer of a pass with a bound: its deltas, and the bounds on them. */
#include "fast_deltas.h"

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
  vec summed_misses = {0};
  for (size_t strip = 0; strip < strips; strip++) {
    for (size_t row = 0; row < NN_STRIP; row += GROUP_ROWS) {
      const size_t first = strip * step + row;
      vec weights[GROUP], total[GROUP] = {0}, worst_misses[GROUP] = {0};
      NN_UNROLLED (k, GROUP) weights[k] = load(targets + first + k * LANES);
      double *lanes = unit_lanes;
      for (size_t column = NN_STRIP; column < step; column += NN_STRIP, lanes += NN_SUM_LANES) {
        delta_factors factors;
        vec sizes[GROUP];
        NN_UNROLLED (k, GROUP) {
          const size_t at = first + column + k * LANES;
          const vec output = load(own.values + at), miss = output - load(targets + at);
          factors.back[k] = weights[k] * miss;
          factors.slope[k] = has_slope ? plain_slope(sloped, output) : splat(1);
          worst_misses[k] = higher(magnitude(factors.back[k]), worst_misses[k]);
          if (tier != NN_BY_ROWS) store(own.deltas + at, factors.slope[k] * factors.back[k]);
          if (tier == NN_RELATIVE) {
            const vec size = is_linear ? linear_size
                                       : plain_slope(has_slope ? sloped : NN_LOGISTIC, output) +
                                             load(own.doubts + at);
            sizes[k] = NN_RELATIVE_SCALE * weights[k] * (magnitude(miss) + size) *
                       (has_slope ? size : splat(1));
            store(own.delta_doubts + at, sizes[k]);
            total[k] += sizes[k];
          } else if (tier == NN_BY_ROWS) {
            const vec doubt = load(own.doubts + at);
            factors.slope_doubt[k] = has_slope ? doubt : splat(0);
            factors.back_doubt[k] =
                weights[k] * multiply_add(magnitude(miss), rounding_share, NN_SLACK * doubt);
          }
        }
        if (tier == NN_RELATIVE) add_to(lanes, sum_of_group(sizes));
        if (tier == NN_BY_ROWS)
          add_to(lanes, store_bounded_deltas(&factors, &own, first + column, underflow));
      }
      summed_misses += sum_of_group(worst_misses);
      if (tier != NN_RELATIVE) continue;
      NN_UNROLLED (k, GROUP) store(row_sizes(tile, strip) + row + k * LANES, row_size_of(total[k]));
    }
  }
  tile->totals->summed_misses += sum_of_lanes(summed_misses);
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

/* A tile's way back: the deltas, and the bounds on them and on the gradient. */
#include "fast_products.h"

/* Turns a slope into a delta, and its doubt D into E. `back` is within `back_doubt` of the exact
 * pass's. Returns E, and adds the row's share of the unit's bound to `unit_bound`. */
INLINE vec bound_delta(vec slope, vec slope_doubt, vec back, vec back_doubt, vec sum_rounding,
                       vec *unit_bound) {
  vec most_slope = slope + slope_doubt, size = magnitude(back);
  vec most = most_slope * (size + back_doubt); /* U: if this rounds to 0, so do both deltas */
  vec doubt = multiply_add(most_slope, back_doubt, slope_doubt * size);
  doubt = only(most != 0, doubt + 8 * NN_QUANTUM);
  *unit_bound += multiply_add(sum_rounding, most, doubt);
  return doubt;
}

/* Sums that each unit keeps over a tile, and that each row keeps over a layer's units. */
typedef struct {
  double *units; /* a vector for each */
  double rows[NN_TILE_ROWS];
} doubt_sums;

INLINE void output_deltas(const nn_tile *tile, doubt_sums *sums, const bool has_slope) {
  const nn_fast_plan *plan = tile->plan;
  const size_t units = plan->layers[plan->layer_count - 1].units;
  const nn_tile_layer *own = &tile->layers[plan->layer_count - 1];
  for (size_t row = 0; row < tile->strips * NN_STRIP; row += LANES) {
    size_t strip = row / NN_STRIP, at = strip * units * NN_STRIP + row % NN_STRIP;
    const double *targets = tile->targets + at + strip * NN_STRIP;
    const double *outputs = own->values + at + (strip + 1) * NN_STRIP;
    const mask is_real = load(targets + units * NN_STRIP) != 0;
    vec row_doubt = {0}, sum_rounding = load(own->drift + row) + plan->sum_rounding;
    for (size_t j = 0; j < units; j++, at += NN_STRIP) {
      vec miss = only(is_real, load(outputs + j * NN_STRIP) - load(targets + j * NN_STRIP));
      vec slope = has_slope ? load(own->deltas + at) : splat(1);
      store(own->deltas + at, slope * miss);
      vec doubt = only(is_real, load(own->doubts + at));
      vec miss_doubt = multiply_add(magnitude(miss), splat(plan->delta_rounding), 1.01 * doubt);
      vec unit_bound = load(sums->units + j * NN_SUM_LANES);
      doubt = bound_delta(slope, has_slope ? doubt : splat(0), miss, miss_doubt, sum_rounding,
                          &unit_bound);
      store(sums->units + j * NN_SUM_LANES, unit_bound);
      store(own->doubts + at, doubt);
      row_doubt += doubt;
    }
    store(sums->rows + row, row_doubt);
  }
}

INLINE void hidden_deltas(const nn_tile *tile, size_t l, doubt_sums *sums, const bool bounded) {
  const nn_fast_layer *layer = &tile->plan->layers[l], *next = layer + 1;
  const nn_tile_layer *own = &tile->layers[l];
  const size_t units = layer->units;
  const nn_view transposed = {next->weights + 1, next->units, units, next->inputs, 1};
  for (size_t row = 0; row < tile->strips * NN_STRIP; row += GROUP_ROWS) {
    size_t strip = row / NN_STRIP, at = strip * units * NN_STRIP + row % NN_STRIP;
    if (row % NN_STRIP == 0) {
      combine(tile->layers[l + 1].deltas + strip * next->units * NN_STRIP, &transposed,
              tile->scratch);
    }
    const double *backs = tile->scratch + row % NN_STRIP;
    double *deltas = own->deltas + at, *doubts = bounded ? own->doubts + at : NULL;
    vec next_doubt[GROUP] = {0}, sum_rounding[GROUP] = {0}, row_doubt[GROUP] = {0};
    NN_UNROLLED (k, GROUP * bounded) {
      next_doubt[k] = load(sums->rows + row + k * LANES);
      sum_rounding[k] = load(own->drift + row + k * LANES) + tile->plan->sum_rounding;
    }
    for (size_t j = 0; j < units; j++) {
      vec unit_bound = bounded ? load(sums->units + j * NN_SUM_LANES) : splat(0);
      vec reach = splat(bounded ? layer->reach[j] : 0);
      NN_UNROLLED (k, GROUP) {
        size_t i = j * NN_STRIP + k * LANES;
        vec slope = load(deltas + i), back = load(backs + i);
        store(deltas + i, slope * back);
        if (!bounded) continue;
        vec doubt = bound_delta(slope, load(doubts + i), back, reach * next_doubt[k],
                                sum_rounding[k], &unit_bound);
        store(doubts + i, doubt);
        row_doubt[k] += doubt;
      }
      if (bounded) store(sums->units + j * NN_SUM_LANES, unit_bound);
    }
    NN_UNROLLED (k, GROUP * bounded) store(sums->rows + row + k * LANES, row_doubt[k]);
  }
}

FUNCTION void find_deltas(const nn_tile *tile, size_t l, doubt_sums *sums) {
  const nn_fast_plan *plan = tile->plan;
  /* With ce, the logistic's slope cancels against the error's. */
  bool has_slope = plan->layers[l].kind != NN_LINEAR && plan->head == NN_SQUARED_ERROR;
  if (l + 1 < plan->layer_count) {
    plan->bounded ? hidden_deltas(tile, l, sums, true) : hidden_deltas(tile, l, sums, false);
  } else if (plan->bounded) {
    has_slope ? output_deltas(tile, sums, true) : output_deltas(tile, sums, false);
  }
}

/* The bound of one weight, from its own input. */
FUNCTION double watched_bound(const nn_tile *tile, size_t l, const double *in, nn_watched weight) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  const nn_tile_layer *own = &tile->layers[l];
  const bool input_is_exact = l == 0 || weight.input == 0;
  vec doubt[GROUP] = {0}, size[GROUP] = {0};
  for (size_t row = 0; row < tile->strips * NN_STRIP; row += GROUP_ROWS) {
    size_t strip = row / NN_STRIP, within = row % NN_STRIP;
    size_t in_at = (strip * layer->inputs + weight.input) * NN_STRIP + within;
    size_t at = (strip * layer->units + weight.unit) * NN_STRIP + within;
    NN_UNROLLED (k, GROUP) {
      vec most_input = magnitude(load(in + in_at + k * LANES));
      vec delta = magnitude(load(own->deltas + at + k * LANES));
      vec delta_doubt = load(own->doubts + at + k * LANES);
      if (!input_is_exact) {
        vec input_doubt =
            load(tile->layers[l - 1].doubts + in_at - (strip + 1) * NN_STRIP + k * LANES);
        most_input += input_doubt;
        doubt[k] = multiply_add(input_doubt, delta, doubt[k]);
      }
      doubt[k] = multiply_add(most_input, delta_doubt, doubt[k]);
      size[k] = multiply_add(most_input, delta + delta_doubt, size[k]);
    }
  }
  NN_UNROLLED (k, GROUP - 1) doubt[0] += doubt[k + 1], size[0] += size[k + 1];
  vec bound = multiply_add(size[0], splat(tile->plan->sum_rounding), doubt[0]);
  return sum_of_lanes(only(size[0] != 0, bound + 4 * NN_TILE_ROWS / LANES * NN_QUANTUM));
}

/* The output layer of a fit without a bound: a tile's share of the error, and its deltas. */
#include "fast_activations.h"
#include "fast_products.h"

/* GROUP_ROWS rows of the output layer, whose units are NN_STRIP apart. */
typedef struct {
  size_t units;
  nn_activation_kind kind;
  double *values, *deltas, *spare;
  const double *targets;
  vec case_weight[GROUP], error[GROUP], worst_miss;
} output_rows;

/* Returns the miss of one vector of rows, which is 0 where they have no weight. */
INLINE vec note_miss(output_rows *rows, int k, vec miss) {
  miss = only(rows->case_weight[k] != 0, miss);
  rows->worst_miss = higher(magnitude(miss), rows->worst_miss);
  return miss;
}

INLINE void squared_error(output_rows *rows) {
  for (size_t j = 0; j < rows->units; j++) {
    NN_UNROLLED (k, GROUP) {
      size_t at = j * NN_STRIP + k * LANES;
      vec output = load(rows->values + at);
      vec miss = note_miss(rows, k, output - load(rows->targets + at));
      vec slope = rows->kind == NN_LINEAR       ? splat(1)
                  : has_plain_slope(rows->kind) ? plain_slope(rows->kind, output)
                                                : load(rows->spare + at);
      rows->error[k] = multiply_add(0.5 * miss, miss, rows->error[k]);
      store(rows->deltas + at, slope * (miss * rows->case_weight[k]));
    }
  }
}

/* The cross-entropies start from the sums, so they stay finite where an output rounds to 0 or 1. */
INLINE void logistic_cross_entropy(output_rows *rows) {
  for (size_t j = 0; j < rows->units; j++) {
    vec z[GROUP], half[GROUP], logs[GROUP];
    NN_UNROLLED (k, GROUP) {
      z[k] = load(rows->values + j * NN_STRIP + k * LANES);
      half[k] = half_exp_of_minus(lower(magnitude(z[k]), splat(700)));
    }
    log_of_one_plus_twice(half, logs);
    NN_UNROLLED (k, GROUP) {
      size_t at = j * NN_STRIP + k * LANES;
      vec target = load(rows->targets + at);
      vec output = choose(z[k] > 0, splat(0.5), half[k]) / (0.5 + half[k]);
      rows->error[k] += multiply_add(only(z[k] > 0, splat(1)) - target, z[k], logs[k]);
      store(rows->deltas + at, note_miss(rows, k, output - target) * rows->case_weight[k]);
    }
  }
}

INLINE void softmax_cross_entropy(output_rows *rows) {
  vec top[GROUP], total[GROUP] = {0}, half[GROUP], logs[GROUP];
  NN_UNROLLED (k, GROUP) top[k] = load(rows->values + k * LANES);
  for (size_t j = 1; j < rows->units; j++) {
    NN_UNROLLED (k, GROUP) top[k] = higher(load(rows->values + j * NN_STRIP + k * LANES), top[k]);
  }
  for (size_t j = 0; j < rows->units; j++) {
    NN_UNROLLED (k, GROUP) {
      size_t at = j * NN_STRIP + k * LANES;
      vec below = top[k] - load(rows->values + at);
      rows->error[k] = multiply_add(load(rows->targets + at), below, rows->error[k]);
      half[k] = half_exp_of_minus(lower(below, splat(700)));
      store(rows->spare + at, half[k]);
      total[k] += half[k];
    }
  }
  /* Twice the total is at least 1. Its log is that of its fraction, plus that of a power of 2. */
  NN_UNROLLED (k, GROUP) {
    half[k] = (vec)(((bits)total[k] & (UINT64_MAX >> 12)) | (bits)splat(0.5)) - 0.5;
  }
  log_of_one_plus_twice(half, logs);
  NN_UNROLLED (k, GROUP) {
    vec power = (vec)(((bits)total[k] >> 52) | (bits)splat(0x1p52)) - (0x1p52 + 1022);
    rows->error[k] += multiply_add(power, splat(LN2), logs[k]);
    total[k] = 1 / total[k];
  }
  for (size_t j = 0; j < rows->units; j++) {
    NN_UNROLLED (k, GROUP) {
      size_t at = j * NN_STRIP + k * LANES;
      vec miss = multiply_add(load(rows->spare + at), total[k], -load(rows->targets + at));
      store(rows->deltas + at, note_miss(rows, k, miss) * rows->case_weight[k]);
    }
  }
}

FUNCTION void add_error(const nn_tile *tile) {
  const nn_fast_plan *plan = tile->plan;
  const nn_tile_layer *own = &tile->layers[plan->layer_count - 1];
  const nn_fast_layer *layer = &plan->layers[plan->layer_count - 1];
  output_rows rows = {.units = layer->units, .kind = layer->kind};
  vec errors[PARTS] = {0};
  const size_t step = nn_strip_size(rows.units);
  FOR_EACH_GROUP (first, tile->strips * step, step) {
    rows.values = own->values + first + NN_STRIP;
    rows.deltas = own->deltas + first + NN_STRIP;
    rows.spare = own->spare + first + NN_STRIP;
    rows.targets = tile->targets + first + NN_STRIP;
    NN_UNROLLED (k, GROUP) {
      rows.case_weight[k] = load(tile->targets + first + k * LANES);
      rows.error[k] = splat(0);
    }
    switch (plan->head) {
      case NN_HEAD_SQUARED:
        squared_error(&rows);
        break;
      case NN_HEAD_LOGISTIC_CE:
        logistic_cross_entropy(&rows);
        break;
      case NN_HEAD_SOFTMAX:
        softmax_cross_entropy(&rows);
        break;
      case NN_HEAD_OTHER_CE: /* these have no fast pass */
      case NN_HEAD_CUSTOM:
      case NN_HEAD_COUNT:
        break;
    }
    NN_UNROLLED (k, GROUP) {
      errors[k % PARTS] += only(rows.case_weight[k] != 0, rows.case_weight[k] * rows.error[k]);
    }
  }
  double sums[SUMS_AT_ONCE] = {0};
  add_lane_sums((vec[SUMS_AT_ONCE]){sum_of_parts(errors)}, sums);
  tile->totals->error += sums[0];
  tile->totals->worst_miss = nn_max(tile->totals->worst_miss, highest_lane(rows.worst_miss));
}

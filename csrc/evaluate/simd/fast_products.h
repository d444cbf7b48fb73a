/* The fast pass's products with weights, on strips, with their sums in registers. */
#ifndef NN_FAST_PRODUCTS_H
#define NN_FAST_PRODUCTS_H

#include "lanes.h"

enum { MOST_UNIT_BLOCK = 6 };

INLINE const double *layer_inputs(const nn_tile *tile, size_t l) {
  return l == 0 ? tile->inputs : tile->layers[l - 1].values;
}

/* `first` runs over the groups of rows in the first column of each strip. */
#define FOR_EACH_GROUP(first, end, step)                          \
  for (size_t strip_at = 0; strip_at < (end); strip_at += (step)) \
    for (size_t first = strip_at; first < strip_at + NN_STRIP; first += GROUP_ROWS)

/* Some strips of as many units as have their sums in registers. */
typedef struct {
  size_t first_strip, end_strip, first_unit;
} block;

/* The strips that several blocks of units can share while this many columns stay in the cache. */
INLINE size_t strips_at_once(size_t columns) {
  return columns <= 12 ? NN_MOST_TILE_STRIPS : columns <= 48 ? 2 : 1;
}

/* Calls `call(n)` for each block `part` of a product with `terms` terms, n being its units. */
#define FOR_EACH_BLOCK(part, strips, terms, units, most_units, call)                       \
  const size_t at_once = (units) <= (most_units) ? (strips) : strips_at_once(terms);       \
  for (block part = {0}; part.first_strip < (strips); part.first_strip = part.end_strip) { \
    part.end_strip = nn_min_size(part.first_strip + at_once, strips);                      \
    size_t size;                                                                           \
    for (part.first_unit = 0; part.first_unit < (units); part.first_unit += size) {        \
      size = nn_next_share((units) - part.first_unit, most_units);                         \
      WITH_UNIT_BLOCK(size, call)                                                          \
    }                                                                                      \
  }

/* Adds GROUP_ROWS rows of `in` x `weights` to the sums of the first `units` units. */
INLINE void add_products(const double *in, size_t terms, const double *weights, size_t term_step,
                         size_t unit_step, vec (*sums)[GROUP], const int units) {
  for (size_t i = 0; i < terms; i++, in += NN_STRIP, weights += term_step) {
    vec factors[MOST_UNIT_BLOCK];
    NN_UNROLLED (j, units) factors[j] = splat(weights[j * unit_step]);
    NN_UNROLLED (k, GROUP) {
      vec x = load(in + k * LANES);
      NN_UNROLLED (j, units) sums[j][k] = multiply_add(x, factors[j], sums[j][k]);
    }
  }
}

/* out = starts + in x weights, for tiles of `terms` and `units` columns. The steps are by unit. */
typedef struct {
  const double *in, *weights, *starts;
  size_t terms, units, weight_step, start_step;
  double *out;
} forward_product;

INLINE void forward_block(const forward_product *job, block part, const int units) {
  const size_t terms = job->terms, weight_step = job->weight_step;
  const size_t in_step = nn_strip_size(terms), out_step = nn_strip_size(job->units);
  const double *weights = job->weights + part.first_unit * weight_step;
  const double *in = job->in + part.first_strip * in_step + NN_STRIP;
  double *out = job->out + part.first_strip * out_step + (1 + part.first_unit) * NN_STRIP;
  double starts[MOST_UNIT_BLOCK];
  NN_UNROLLED (j, units) starts[j] = job->starts[(part.first_unit + j) * job->start_step];
  for (size_t strip = part.first_strip; strip < part.end_strip;
       strip++, in += in_step, out += out_step) {
    for (size_t row = 0; row < NN_STRIP; row += GROUP_ROWS) {
      vec sums[MOST_UNIT_BLOCK][GROUP];
      NN_UNROLLED (j, units) {
        NN_UNROLLED (k, GROUP) sums[j][k] = splat(starts[j]);
      }
      add_products(in + row, terms, weights, 1, weight_step, sums, units);
      NN_UNROLLED (j, units) {
        NN_UNROLLED (k, GROUP) store(out + j * NN_STRIP + row + k * LANES, sums[j][k]);
      }
    }
  }
}

FUNCTION void multiply_forward(const forward_product *job, size_t strips) {
#define CALL(n) forward_block(job, part, n)
  FOR_EACH_BLOCK(part, strips, job->terms, job->units, UNIT_BLOCK, CALL);
#undef CALL
}

/* Sets the tile's `row_doubts` to a weighted sum of the columns of `doubts`. */
INLINE void sum_doubts(const nn_tile *tile, const double *doubts, const double *factors,
                       size_t columns) {
  multiply_forward(&(forward_product){.in = doubts,
                                      .weights = factors,
                                      .starts = &(double){0},
                                      .terms = columns,
                                      .units = 1,
                                      .out = tile->row_doubts},
                   tile->strips);
}

#endif

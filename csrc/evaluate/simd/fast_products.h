/* The fast pass's matrix products, on strips, with their sums in registers. */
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

FUNCTION void multiply_forward(const forward_product *job, size_t strips){
#define CALL(n) forward_block(job, part, n)
    FOR_EACH_BLOCK(part, strips, job -> terms, job->units, UNIT_BLOCK, CALL)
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

/* sums += t(in) x deltas, for a tile. */
typedef struct {
  const double *in, *deltas;
  size_t inputs, units, strips;
  size_t lanes; /* NN_SUM_LANES, or LANES where the bytes need not be those of other kernels */
  double *sums; /* an arena array, since 0 is added to a few elements past the last */
  const double *prefetch; /* the next tile's `in`, or NULL */
} gradient_product;

enum { INPUT_BLOCK = SUMS_AT_ONCE };

typedef vec block_sums[MOST_UNIT_BLOCK][INPUT_BLOCK];

/* The sums of one vector's share of the lanes, from `lane` on. */
INLINE void sum_block(const gradient_product *job, nn_weight_place first, size_t lane,
                      block_sums out, const int inputs, const int units) {
  const size_t in_step = job->inputs * NN_STRIP, delta_step = nn_strip_size(job->units);
  const size_t row_step = PARTS == 1 ? LANES : job->lanes;
  const double *in = job->in + (size_t)first.input * NN_STRIP + lane;
  const double *delta = job->deltas + (size_t)first.unit * NN_STRIP + lane;
  const ptrdiff_t ahead =
      job->prefetch && first.unit == 0 && lane == 0 ? job->prefetch - job->in : 0;
  block_sums sums;
  NN_UNROLLED (j, units) {
    NN_UNROLLED (i, inputs) sums[j][i] = splat(0);
  }
  for (size_t strip = 0; strip < job->strips; strip++, in += in_step, delta += delta_step) {
    for (size_t row = 0; row < NN_STRIP; row += row_step) {
      vec deltas[MOST_UNIT_BLOCK];
      NN_UNROLLED (j, units) deltas[j] = load(delta + j * NN_STRIP + row);
      NN_UNROLLED (i, inputs) {
        vec x = load(in + i * NN_STRIP + row);
        NN_UNROLLED (j, units) sums[j][i] = multiply_add(x, deltas[j], sums[j][i]);
      }
      if (ahead && row % NN_SUM_LANES == 0) {
        NN_UNROLLED (i, inputs) __builtin_prefetch(in + ahead + i * NN_STRIP + row, 0, 2);
      }
    }
  }
  NN_UNROLLED (j, units) {
    NN_UNROLLED (i, inputs) out[j][i] = sums[j][i];
  }
}

/* This takes all 16 of AVX2's registers, and GCC spares it that many only in a function of its own.
 */
FUNCTION __attribute__((noinline)) void sum_full_block(const gradient_product *job,
                                                       nn_weight_place first, size_t lane,
                                                       block_sums out) {
  sum_block(job, first, lane, out, INPUT_BLOCK, UNIT_BLOCK);
}

INLINE void gradient_block(const gradient_product *job, size_t first_input, size_t first_unit,
                           const int inputs, const int units) {
  const nn_weight_place first = {(uint32_t)first_input, (uint32_t)first_unit};
  const size_t part_count = PARTS == 1 || job->lanes == LANES ? 1 : PARTS;
  block_sums parts[PARTS];
  for (size_t part = 0; part < part_count; part++) {
    if (PARTS > 1 && inputs == INPUT_BLOCK && units == UNIT_BLOCK) {
      sum_full_block(job, first, part * LANES, parts[part]);
    } else {
      sum_block(job, first, part * LANES, parts[part], inputs, units);
    }
  }
  NN_UNROLLED (j, units) {
    vec wholes[INPUT_BLOCK] = {0};
    NN_UNROLLED (i, inputs) {
      vec own[PARTS];
      NN_UNROLLED (part, PARTS) own[part] = parts[part_count == 1 ? 0 : part][j][i];
      wholes[i] = part_count == 1 ? own[0] : sum_of_parts(own);
    }
    add_lane_sums(wholes, job->sums + first_input + (first_unit + j) * job->inputs);
  }
}

INLINE void gradient_of_inputs(const gradient_product *job, size_t first_input, const int inputs) {
  for (size_t j = 0, size; j < job->units; j += size) {
    size = nn_next_share(job->units - j, UNIT_BLOCK);
#define CALL(n) gradient_block(job, first_input, j, inputs, n)
    WITH_UNIT_BLOCK(size, CALL)
#undef CALL
  }
}

FUNCTION void add_gradient(const gradient_product *job) {
  for (size_t i = 0, size; i < job->inputs; i += size) {
    size = nn_next_share(job->inputs - i, INPUT_BLOCK);
    switch (size) {
      case 1:
        gradient_of_inputs(job, i, 1);
        break;
      case 2:
        gradient_of_inputs(job, i, 2);
        break;
      case 3:
        gradient_of_inputs(job, i, 3);
        break;
      default:
        gradient_of_inputs(job, i, INPUT_BLOCK);
    }
  }
}

FUNCTION void add_terms(const double *terms, double *sums, size_t count) {
  size_t i = 0;
  for (; i + LANES <= count; i += LANES) store(sums + i, load(sums + i) + load(terms + i));
  for (; i < count; i++) sums[i] += terms[i];
}

#endif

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
} gradient_product;

/* A block has as many inputs as leave its sums in registers. */
enum { MOST_INPUT_BLOCK = 2 * SUMS_AT_ONCE, BLOCK_SUMS = UNIT_BLOCK * GROUP };

typedef vec block_sums[MOST_UNIT_BLOCK][MOST_INPUT_BLOCK];

/* The sums of one vector's share of the lanes, from `lane` on. */
INLINE void sum_block(const gradient_product *job, nn_weight_place first, size_t lane,
                      const int row_step, block_sums sums, const int inputs, const int units) {
  const size_t in_step = job->inputs * NN_STRIP, delta_step = nn_strip_size(job->units);
  const double *in = job->in + (size_t)first.input * NN_STRIP + lane;
  const double *delta = job->deltas + (size_t)first.unit * NN_STRIP + lane;
  NN_UNROLLED (j, units) {
    NN_UNROLLED (i, inputs) sums[j][i] = splat(0);
  }
  for (size_t strip = job->strips; strip > 0; strip--, in += in_step, delta += delta_step) {
    for (int row = 0; row < NN_STRIP; row += row_step) {
      vec deltas[MOST_UNIT_BLOCK];
      NN_UNROLLED (j, units) deltas[j] = load(delta + j * NN_STRIP + row);
      NN_UNROLLED (i, inputs) {
        vec x = load(in + i * NN_STRIP + row);
        NN_UNROLLED (j, units) sums[j][i] = multiply_add(x, deltas[j], sums[j][i]);
      }
    }
  }
}

INLINE void gradient_block(const gradient_product *job, nn_weight_place first, const int inputs,
                           const int units) {
  const int part_count = PARTS == 1 || job->lanes == LANES ? 1 : PARTS;
  block_sums sums, parts[PARTS];
  for (int part = 0; part < part_count; part++) {
    sum_block(job, first, part * LANES, part_count * LANES, sums, inputs, units);
    NN_UNROLLED (j, units * (PARTS > 1)) {
      NN_UNROLLED (i, inputs) parts[part][j][i] = sums[j][i];
    }
  }
  double *to = job->sums + first.input + first.unit * job->inputs;
  const size_t unit_step = job->inputs;
  NN_UNROLLED (j, units) {
    vec wholes[MOST_INPUT_BLOCK] = {0};
    NN_UNROLLED (i, inputs) {
      vec own[PARTS];
      NN_UNROLLED (part, PARTS)
        own[part] = PARTS == 1 ? sums[j][i] : parts[part_count == 1 ? 0 : part][j][i];
      wholes[i] = part_count == 1 ? own[0] : sum_of_parts(own);
    }
    add_lane_sums(wholes, to + j * unit_step);
    if (inputs > SUMS_AT_ONCE)
      add_lane_sums(wholes + SUMS_AT_ONCE, to + j * unit_step + SUMS_AT_ONCE);
  }
}

/* A block may take every register, and GCC spares it that many only in a function of its own. */
#define FOR_EACH_INPUTS(f, u) f(1, u) f(2, u) f(3, u) f(4, u) f(5, u) f(6, u) f(7, u) f(8, u)
#define FOR_EACH_SIZE(f) \
  FOR_EACH_INPUTS(f, 1)  \
  FOR_EACH_INPUTS(f, 2)  \
  FOR_EACH_INPUTS(f, 3) FOR_EACH_INPUTS(f, 4) FOR_EACH_INPUTS(f, 5) FOR_EACH_INPUTS(f, 6)
#define DEFINE(i, u)                                                                           \
  FUNCTION void gradient_block_##i##_##u(const gradient_product *job, nn_weight_place first) { \
    if (u <= UNIT_BLOCK && i * u <= BLOCK_SUMS) gradient_block(job, first, i, u);              \
  }
#define NAME(i, u) gradient_block_##i##_##u,
FOR_EACH_SIZE(DEFINE)
static void (*const GRADIENT_BLOCKS[])(const gradient_product *,
                                       nn_weight_place) = {FOR_EACH_SIZE(NAME)};

FUNCTION void add_gradient(const gradient_product *job) {
  static const uint8_t most_inputs[] = {0,
                                        8,
                                        BLOCK_SUMS / 2 < 8 ? BLOCK_SUMS / 2 : 8,
                                        BLOCK_SUMS / 3,
                                        BLOCK_SUMS / 4,
                                        BLOCK_SUMS / 5,
                                        BLOCK_SUMS / 6};
  const size_t most = most_inputs[nn_next_share(job->units, UNIT_BLOCK)];
  for (size_t i = 0, inputs; i < job->inputs; i += inputs) {
    inputs = nn_next_share(job->inputs - i, most);
    for (size_t j = 0, units; j < job->units; j += units) {
      units = nn_next_share(job->units - j, UNIT_BLOCK);
      GRADIENT_BLOCKS[(units - 1) * MOST_INPUT_BLOCK + inputs - 1](
          job, (nn_weight_place){(uint32_t)i, (uint32_t)j});
    }
  }
}

FUNCTION void add_terms(const double *terms, double *sums, size_t count) {
  size_t i = 0;
  for (; i + LANES <= count; i += LANES) store(sums + i, load(sums + i) + load(terms + i));
  for (; i < count; i++) sums[i] += terms[i];
}

#endif

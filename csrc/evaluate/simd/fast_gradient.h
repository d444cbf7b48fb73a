/* The product that gives a layer's gradient. */
#include "fast_products.h"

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
#define EACH_INPUTS(f, u) f(1, u) f(2, u) f(3, u) f(4, u) f(5, u) f(6, u) f(7, u) f(8, u)
#define THREE_UNITS(f, a, b, c) EACH_INPUTS(f, a) EACH_INPUTS(f, b) EACH_INPUTS(f, c)
#define EACH_SIZE(f) THREE_UNITS(f, 1, 2, 3) THREE_UNITS(f, 4, 5, 6)
#define DEFINE_BLOCK(i, u)                                                                     \
  FUNCTION void gradient_block_##i##_##u(const gradient_product *job, nn_weight_place first) { \
    if (u <= UNIT_BLOCK && i * u <= BLOCK_SUMS) gradient_block(job, first, i, u);              \
  }
#define NAME_BLOCK(i, u) gradient_block_##i##_##u,
EACH_SIZE(DEFINE_BLOCK)
typedef void gradient_function(const gradient_product *job, nn_weight_place first);
static gradient_function *const GRADIENT_BLOCKS[] = {EACH_SIZE(NAME_BLOCK)};

FUNCTION void add_gradient(const gradient_product *job) {
  const size_t most =
      nn_min_size(MOST_INPUT_BLOCK, BLOCK_SUMS / (unsigned)nn_next_share(job->units, UNIT_BLOCK));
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

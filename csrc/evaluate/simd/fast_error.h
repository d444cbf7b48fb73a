/* A tile's share of the error, for the rules that need it from the fast pass. */
#include "vector.h"

/* Cross-entropy is minus the log of a product of likelihoods. With their exponents summed apart,
 * the product cannot underflow, and one log serves a whole column. */
INLINE void multiply_in(vec likelihood, vec *product, vec *exponents) {
  bits scaled = (bits)(likelihood * 0x1p60); /* makes subnormal ones normal */
  *product *= (vec)((scaled & (UINT64_MAX >> 12)) | (bits)splat(1));
  *exponents += (vec)((scaled >> 52) | (bits)splat(0x1p52)) - (0x1p52 + 1023 + 60);
}

INLINE void add_column_error(const nn_tile *tile, size_t unit, const nn_loss_kind loss) {
  enum { PARTS = NN_SUM_LANES / LANES };
  const size_t last = tile->plan->layer_count - 1, units = tile->plan->layers[last].units;
  vec totals[PARTS], exponents = {0}, worst_miss = {0};
  NN_UNROLLED (k, PARTS) totals[k] = splat(loss == NN_CE);
  for (size_t row = 0; row < tile->strips * NN_STRIP; row += NN_SUM_LANES) {
    NN_UNROLLED (k, PARTS) {
      size_t at = row / NN_STRIP * (units + 1) * NN_STRIP + row % NN_STRIP + k * LANES;
      mask is_real = load(tile->targets + at + units * NN_STRIP) != 0;
      vec target = load(tile->targets + at + unit * NN_STRIP);
      vec output = load(tile->layers[last].values + at + (unit + 1) * NN_STRIP);
      vec miss = only(is_real, output - target);
      worst_miss = higher(magnitude(miss), worst_miss);
      if (loss == NN_SSE) totals[k] = multiply_add(miss, miss, totals[k]);
      if (loss == NN_CE)
        multiply_in(choose(is_real & (target != 0), output, 1 - miss), &totals[k], &exponents);
    }
  }
  double total = loss == NN_CE;
  NN_UNROLLED (lane, NN_SUM_LANES) {
    double part = totals[lane / LANES][lane % LANES];
    total = loss == NN_CE ? total * part : total + part;
  }
  if (loss == NN_CE) {
    int exponent;
    double fraction = frexp(total, &exponent);
    total = -(log(fraction) + (sum_of_lanes(exponents) + exponent) * (LN2_HIGH + LN2_LOW));
  }
  tile->totals->error += loss == NN_CE ? total : 0.5 * total;
  tile->totals->worst_miss = nn_max(tile->totals->worst_miss, highest_lane(worst_miss));
}

FUNCTION void add_error(const nn_tile *tile) {
  for (size_t j = 0; j < tile->plan->layers[tile->plan->layer_count - 1].units; j++) {
    tile->plan->loss == NN_CE ? add_column_error(tile, j, NN_CE)
                              : add_column_error(tile, j, NN_SSE);
  }
}

/* The fast pass's exponentials. Where there is a bound, the weights are scaled so that a unit's sum
 * y is a power of 2, which splits into a whole number and a fraction without rounding. */
#ifndef NN_FAST_EXPONENTIALS_H
#define NN_FAST_EXPONENTIALS_H

#include "vector.h"

static const double LN2 = 0x1.62e42fefa39efp-1;

/* exp(-r unit) / 2 for |r unit| <= log(2) / 2, to 150 u, times 2 to the power in the low bits of
 * `rounded`. */
INLINE vec scaled_series(vec r, const double unit, vec rounded) {
  static const double series[] = {1,
                                  -0x1.ffffffffffcf2p-1,
                                  0x1.ffffffffeed87p-2,
                                  -0x1.55555555b4572p-3,
                                  0x1.555555812476bp-5,
                                  -0x1.1111105df6a0fp-7,
                                  0x1.6c1636b66c254p-10,
                                  -0x1.a01bcbdff9c87p-13,
                                  0x1.a17373b1396e9p-16,
                                  -0x1.70c97442840afp-19};
  enum { PAIRS = NN_COUNT(series) / 2 };
  /* Two terms at a time, which halves the wait for the result. */
  vec pairs[PAIRS];
  double factor = 0.5;
  NN_UNROLLED (i, PAIRS) {
    pairs[i] =
        multiply_add(r, splat(factor * unit * series[2 * i + 1]), splat(factor * series[2 * i]));
    factor *= unit * unit;
  }
  vec square = r * r, sum = pairs[PAIRS - 1];
  NN_UNROLLED (i, PAIRS - 1) sum = multiply_add(sum, square, pairs[PAIRS - 2 - i]);
  return (vec)((bits)sum + ((bits)rounded << 52));
}

/* exp(-x) / 2 for x from -710 to 700, with the same bytes on every kernel that fuses. The half
 * cannot overflow. */
INLINE vec half_exp_of_minus(vec x) {
  vec rounded = multiply_add(x, splat(-LOG2_E), splat(ROUNDER)), power = rounded - ROUNDER;
#ifdef FUSED
  vec r = multiply_add(power, splat(LN2), x);
#else
  vec r = power * LN2_LOW + (power * LN2_HIGH + x);
#endif
  return scaled_series(r, 1, rounded);
}

/* Beyond these, 1 + 2^y is 1 or infinite. */
static const double LOWEST_POWER = -60, HIGHEST_POWER = 1024.25;

/* 2^y / 2 to 150 u, or as near as decides 1 + 2^y. */
INLINE vec half_power(vec y) {
  y = higher(y, splat(LOWEST_POWER));
#ifdef TIMES_POWER
  /* 2^r / 2 for |r| <= 1 / 32. */
  static const double series[] = {0x1.5d862bd394ea1p-11, 0x1.3b2c78d43da85p-8,
                                  0x1.c6b08d771ec2fp-6,  0x1.ebfbdff5ff870p-4,
                                  0x1.62e42fefa3981p-2,  0x1.0000000000000p-1};
  const vec r = FRACTION(y, 4);
  vec sum = splat(series[0]);
  NN_UNROLLED (i, (int)NN_COUNT(series) - 1) sum = multiply_add(sum, r, splat(series[i + 1]));
  return TIMES_POWER(sum * look_up(SIXTEENTHS, y + ROUNDER / 16), y - r);
#else
  y = lower(y, splat(HIGHEST_POWER));
  const vec rounded = y + ROUNDER;
  return scaled_series(y - (rounded - ROUNDER), -LN2, rounded);
#endif
}

/* 1 / (1 + 2^y), with 2^y to 150 u but without neuralnet's roundings. That lets 2^r be a ratio,
 * which shares the one division. */
INLINE vec coarse_logistic(vec y) {
  static const double even[] = {0x1.77058b4184746p+8, 0x1.c75bbcffe0255p+12},
                      odd[] = {0x1.ce024f473ca80p+4, 0x1.3ba15f2920390p+11};
#ifdef TIMES_POWER
  const vec r = FRACTION(y, 0);
#else
  const double rounder = ROUNDER + 1023; /* which leaves the exponent's bias in the low bits too */
  y = lower(higher(y, splat(LOWEST_POWER)), splat(1000));
  const vec rounded = y + rounder, r = y - (rounded - rounder);
#endif
  const vec square = r * r, even_part = multiply_add(square + even[0], square, splat(even[1]));
  const vec odd_part = multiply_add(square, splat(odd[0]), splat(odd[1]));
  const vec top = multiply_add(r, odd_part, even_part),
            bottom = multiply_add(-r, odd_part, even_part);
#ifdef TIMES_POWER
  return bottom / (TIMES_POWER(top, y - r) + bottom);
#else
  return bottom / multiply_add(top, (vec)((bits)rounded << 52), bottom);
#endif
}

#endif

/* exp and log for the activations that neuralnet lacks. Loops over these vectorise, as those over
 * libm's do not. Nothing is fused, so every processor and C library gives the same bytes. */
#ifndef NN_ELEMENTARY_H
#define NN_ELEMENTARY_H

#include "../../support/vectorised.h"

/* The first ends in enough zeros for its product with an exponent to be exact. */
static const double NN_LN2_HIGH = 0x1.62e42fefap-1, NN_LN2_LOW = 0x1.cf79abc9e3b3ap-40;

typedef union {
  double value;
  uint64_t bits;
} nn_double;

/* Takes the highest power's coefficient first, and an even number of them. */
NN_ALWAYS_INLINE double nn_polynomial(const double *coefficients, const int count, double x) {
  double sum = coefficients[0] * x + coefficients[1];
#pragma GCC unroll 8
  for (int i = 2; i < count; i += 2) {
    sum = sum * (x * x) + (coefficients[i] * x + coefficients[i + 1]);
  }
  return sum;
}

/* exp(x) is power x (1 + rest) x 2^-64, for x <= 0. The power alone cannot underflow. */
typedef struct {
  double power, rest;
} nn_exp_parts;

NN_ALWAYS_INLINE nn_exp_parts nn_split_exp(double x) {
  static const double series[] = {1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800,
                                  1.0 / 362880,     1.0 / 40320,     1.0 / 5040,     1.0 / 720,
                                  1.0 / 120,        1.0 / 24,        1.0 / 6,        1.0 / 2};
  const double rounder = 0x1.8p52; /* leaves the nearest whole number in a sum's low bits */
  x = nn_max(-750, x);
  const nn_double rounded = {x * 0x1.71547652b82fep+0 + rounder};
  const double k = rounded.value - rounder, r = (x - k * NN_LN2_HIGH) - k * NN_LN2_LOW;
  const nn_double power = {.bits = (rounded.bits + 1023 + 64) << 52};
  return (nn_exp_parts){power.value, r + r * r * nn_polynomial(series, NN_COUNT(series), r)};
}

/* exp(x) and exp(x) - 1, for x <= 0. */
NN_ALWAYS_INLINE double nn_small_exp(double x) {
  const nn_exp_parts parts = nn_split_exp(x);
  return parts.power * (1 + parts.rest) * 0x1p-64;
}

NN_ALWAYS_INLINE double nn_small_expm1(double x) {
  const nn_exp_parts parts = nn_split_exp(x);
  const double power = parts.power * 0x1p-64;
  return (power - 1) + power * parts.rest;
}

/* log(1 + t), for t from 0 to 1. With s = f / (2 + f), log(1 + f) is 2 atanh(s). */
NN_ALWAYS_INLINE double nn_small_log1p(double t) {
  static const double series[] = {2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13,
                                  2.0 / 11, 2.0 / 9,  2.0 / 7,  2.0 / 5,  2.0 / 3};
  const double k = t > 0.42 ? 1 : 0, f = t > 0.42 ? 0.5 * t - 0.5 : t, s = f / (2 + f);
  const double shortfall = s * (f - s * s * nn_polynomial(series, NN_COUNT(series), s * s));
  return k * NN_LN2_HIGH + (f - (shortfall - k * NN_LN2_LOW));
}

/* log(x), for a finite x >= 1. */
NN_ALWAYS_INLINE double nn_large_log(double x) {
  const nn_double given = {x}, one = {1}, whole = {0x1p52};
  const nn_double fraction = {.bits = (given.bits & UINT64_MAX >> 12) | one.bits};
  const double k = (nn_double){.bits = given.bits >> 52 | whole.bits}.value - (0x1p52 + 1023);
  const double found = k * NN_LN2_HIGH + (k * NN_LN2_LOW + nn_small_log1p(fraction.value - 1));
  return x == x ? found : x;
}

#endif

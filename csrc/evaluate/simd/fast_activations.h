/* The fast pass's activations, a group of vectors at a time. Those that neuralnet has also give
 * `doubt`, which bounds how far both the output and the slope are from the exact pass's, given that
 * z is within `drift` of that pass's z. docs/error-bound.md derives each. */
#ifndef NN_FAST_ACTIVATIONS_H
#define NN_FAST_ACTIVATIONS_H

#include "../fast/bound_constants.h"
#include "vector.h"

typedef struct {
  vec value[GROUP], slope[GROUP], doubt[GROUP];
} activated;

/* Replaces each x, from -710 to 700, by exp(-x) / 2, to within (150 + 0.31 |x|) u. The half cannot
 * overflow. */
INLINE void half_exp_of_minus(vec *x) {
  /* exp(-r) for |r| <= log(2) / 2, to 137 u. */
  static const double series[] = {-0x1.70c97442840afp-19, 0x1.a17373b1396e9p-16,
                                  -0x1.a01bcbdff9c87p-13, 0x1.6c1636b66c254p-10,
                                  -0x1.1111105df6a0fp-7,  0x1.555555812476bp-5,
                                  -0x1.55555555b4572p-3,  0x1.ffffffffeed87p-2,
                                  -0x1.ffffffffffcf2p-1,  1};
  NN_UNROLLED (k, GROUP) {
    vec rounded = multiply_add(x[k], splat(-LOG2_E), splat(ROUNDER)), power = rounded - ROUNDER;
#ifdef FUSED
    vec r = multiply_add(power, splat(LN2_HIGH + LN2_LOW), x[k]);
#else
    vec r = power * LN2_LOW + (power * LN2_HIGH + x[k]);
#endif
    /* Two terms at a time, which halves the wait for the result. */
    vec square = r * r, sum = multiply_add(r, splat(series[0] / 2), splat(series[1] / 2));
    NN_UNROLLED (i, (int)NN_COUNT(series) / 2 - 1) {
      sum = multiply_add(
          sum, square, multiply_add(r, splat(series[2 * i + 2] / 2), splat(series[2 * i + 3] / 2)));
    }
    x[k] = (vec)((bits)sum + ((bits)rounded << 52));
  }
}

#ifdef LOOK_UP
/* The same to the same accuracy, but with other bytes, so it serves only passes with a bound. */
INLINE void quick_half_exp_of_minus(vec *x) {
  /* 2^(i / 16), and exp(-r) for |r| <= log(2) / 32, to 50 u. */
  static const double powers[] = {
      0x1.0000000000000p+0, 0x1.0b5586cf9890fp+0, 0x1.172b83c7d517bp+0, 0x1.2387a6e756238p+0,
      0x1.306fe0a31b715p+0, 0x1.3dea64c123422p+0, 0x1.4bfdad5362a27p+0, 0x1.5ab07dd485429p+0,
      0x1.6a09e667f3bcdp+0, 0x1.7a11473eb0187p+0, 0x1.8ace5422aa0dbp+0, 0x1.9c49182a3f090p+0,
      0x1.ae89f995ad3adp+0, 0x1.c199bdd85529cp+0, 0x1.d5818dcfba487p+0, 0x1.ea4afa2a490dap+0};
  static const double series[] = {-0x1.110fa481ae34fp-7, 0x1.55573c870c259p-5,
                                  -0x1.5555555a7615cp-3, 0x1.fffffffdbc86bp-2,
                                  -0x1.fffffffffff61p-1, 0x1.0000000000000p+0};
  double scales[16];
  NN_UNROLLED (i, 16) {
    /* Shifting the index into the exponent also brings i along, so it is taken off here. */
    union {
      double value;
      uint64_t bits;
    } scale = {powers[i] / 2};
    scale.bits -= (uint64_t)i << 48;
    scales[i] = scale.value;
  }
  NN_UNROLLED (k, GROUP) {
    vec rounded = multiply_add(x[k], splat(-LOG2_E), splat(ROUNDER / 16));
    vec r = multiply_add(rounded - ROUNDER / 16, splat(LN2_HIGH + LN2_LOW), x[k]);
    vec sum = splat(series[0]);
    NN_UNROLLED (i, (int)NN_COUNT(series) - 1) sum = multiply_add(sum, r, splat(series[i + 1]));
    x[k] = sum * (vec)((bits)LOOK_UP(scales, rounded) + ((bits)rounded << 48));
  }
}
#else
#define quick_half_exp_of_minus half_exp_of_minus
#endif

/* The first part of an activation, `half` below. */
INLINE void fast_exponentials(nn_activation_kind kind, bool is_bounded, const vec *z, vec *half) {
  NN_UNROLLED (k, GROUP) {
    half[k] = kind == NN_TANH ? higher(-2 * magnitude(z[k]), splat(-80))
              : kind == NN_SOFTPLUS
                  ? lower(magnitude(z[k]), splat(700))
                  : lower(higher(z[k], splat(LOGISTIC_LOWEST)), splat(LOGISTIC_HIGHEST));
  }
  is_bounded ? quick_half_exp_of_minus(half) : half_exp_of_minus(half);
}

INLINE void fast_logistic(const vec *half, const vec *drift, activated *out) {
  vec one = splat(1);
  NN_UNROLLED (k, GROUP) {
    /* 1 + e is rounded before the division, as in neuralnet: it decides when a unit saturates. */
    vec a = 1 / multiply_add(half[k], splat(2), one);
    vec low = multiply_add(half[k], multiply_add(drift[k], splat(-2), splat(2)), one);
    vec high = multiply_add(half[k], multiply_add(drift[k], splat(2), splat(2)), one);
    out->value[k] = a;
    out->slope[k] = a * (1 - a);
    /* If `high` alone overflows, one pass may have 0 where the other has not: the doubt is NaN. */
    vec rounding = multiply_add(a, splat(NN_ACTIVATION_ROUNDING), high - high);
    out->doubt[k] = only(low != high, multiply_add(drift[k], out->slope[k], rounding));
  }
}

INLINE void fast_tanh(const vec *z, const vec *half, const vec *drift, activated *out) {
  vec one = splat(1);
  NN_UNROLLED (k, GROUP) {
    vec gap = 1 / (half[k] + 0.5), a = 1 - gap;
    vec low = multiply_add(gap, multiply_add(drift[k], splat(-2), -one), one);
    vec high = multiply_add(gap, multiply_add(drift[k], splat(2), -one), one);
    out->value[k] = (vec)((bits)a ^ ((bits)z[k] & (bits)splat(-0.0)));
    out->slope[k] = 1 - a * a;
    out->doubt[k] = only(low != high, multiply_add(NN_TANH_CURVATURE * drift[k], out->slope[k],
                                                   splat(NN_ACTIVATION_ROUNDING)));
  }
}

INLINE void fast_relu(const vec *z, activated *out) {
  NN_UNROLLED (k, GROUP) {
    out->value[k] = higher(splat(0), z[k]);
    out->slope[k] = only(z[k] > 0, splat(1));
  }
}

/* log(1 + t) for t = 2 half, from 0 to 1, as 2 atanh(t / (2 + t)). */
INLINE void log_of_one_plus_twice(const vec *half, vec *logs) {
  /* atanh(s) / s in s^2, for s <= 1/3. */
  static const double series[] = {0x1.5d1081172f887p-4,
                                  0x1.54f8c703ce149p-5,
                                  0x1.f00852a5c69fap-5,
                                  0x1.106443d797a85p-4,
                                  0x1.3b1e2bc8a12dep-4,
                                  0x1.745caf74cbe5ep-4,
                                  0x1.c71c7445b2127p-4,
                                  0x1.249249201beacp-3,
                                  0x1.99999999a1c4fp-3,
                                  0x1.5555555555527p-2,
                                  1};
  vec s[GROUP], ratio[GROUP];
  NN_UNROLLED (k, GROUP) s[k] = half[k] / (1 + half[k]), ratio[k] = splat(series[0]);
  NN_UNROLLED (i, (int)NN_COUNT(series) - 1) {
    NN_UNROLLED (k, GROUP) ratio[k] = multiply_add(ratio[k], s[k] * s[k], splat(series[i + 1]));
  }
  NN_UNROLLED (k, GROUP) logs[k] = 2 * s[k] * ratio[k];
}

/* max(z, 0) + log(1 + exp(-|z|)). */
INLINE void fast_softplus(const vec *z, const vec *half, activated *out) {
  log_of_one_plus_twice(half, out->value);
  NN_UNROLLED (k, GROUP) {
    out->value[k] += higher(splat(0), z[k]);
    out->slope[k] = choose(z[k] > 0, splat(0.5), half[k]) / (0.5 + half[k]);
  }
}

INLINE void fast_activate(nn_activation_kind kind, const vec *z, const vec *half, const vec *drift,
                          activated *out) {
  NN_UNROLLED (k, GROUP) out->value[k] = z[k], out->slope[k] = splat(1), out->doubt[k] = drift[k];
  if (kind == NN_LOGISTIC) fast_logistic(half, drift, out);
  if (kind == NN_TANH) fast_tanh(z, half, drift, out);
  if (kind == NN_RELU) fast_relu(z, out);
  if (kind == NN_SOFTPLUS) fast_softplus(z, half, out);
}

#endif

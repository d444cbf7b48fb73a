/* The fast pass's activations, a group of vectors at a time. Those that neuralnet has also give
 * `doubt`, which bounds how far both the output and the slope are from the exact pass's, given that
 * z is within `drift` of that pass's z. docs/error-bound.md derives each. */
#ifndef NN_FAST_ACTIVATIONS_H
#define NN_FAST_ACTIVATIONS_H

#include "vector.h"

typedef struct {
  vec value[GROUP], slope[GROUP], doubt[GROUP];
} activated;

/* Replaces each x, from -710 to 700, by exp(-x) / 2, to within 16 u. The half cannot overflow. */
INLINE void half_exp_of_minus(vec *x) {
  /* exp(-r) for |r| <= log(2) / 2. */
  static const double series[] = {0x1.2880411bad1aap-22,
                                  -0x1.72c72ca338dfp-19,
                                  0x1.a019c9a5652d3p-16,
                                  -0x1.a019ada3609f3p-13,
                                  0x1.6c16c1738ff55p-10,
                                  -0x1.1111111c478ebp-7,
                                  0x1.5555555554cb7p-5,
                                  -0x1.5555555553b78p-3,
                                  0.5,
                                  -1,
                                  1};
  vec rounded[GROUP], r[GROUP];
  NN_UNROLLED (k, GROUP) rounded[k] = multiply_add(x[k], splat(-LOG2_E), splat(ROUNDER));
  NN_UNROLLED (k, GROUP) {
    vec power = rounded[k] - ROUNDER;
    r[k] = multiply_add(power, splat(LN2_LOW), multiply_add(power, splat(LN2_HIGH), x[k]));
    x[k] = splat(series[0] / 2);
  }
  NN_UNROLLED (i, (int)NN_COUNT(series) - 1) {
    NN_UNROLLED (k, GROUP) x[k] = multiply_add(x[k], r[k], splat(series[i + 1] / 2));
  }
  NN_UNROLLED (k, GROUP) x[k] = (vec)((bits)x[k] + ((bits)rounded[k] << 52));
}

/* The first half of an activation, `half` below. It has a loop of its own, because processors
 * overlap short loop bodies far better than long ones. */
INLINE void fast_exponentials(nn_activation_kind kind, const double *z, double *halves,
                              size_t count) {
  for (size_t i = 0; i < count; i += GROUP_ROWS) {
    vec x[GROUP];
    NN_UNROLLED (k, GROUP) {
      vec v = load(z + i + k * LANES);
      x[k] = kind == NN_TANH ? higher(-2 * magnitude(v), splat(-80))
             : kind == NN_SOFTPLUS
                 ? lower(magnitude(v), splat(700))
                 : lower(higher(v, splat(LOGISTIC_LOWEST)), splat(LOGISTIC_HIGHEST));
    }
    half_exp_of_minus(x);
    NN_UNROLLED (k, GROUP) store(halves + i + k * LANES, x[k]);
  }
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
    out->doubt[k] =
        only(low != high, a * multiply_add((high - low) * a, splat(1.02), splat(8 * NN_ROUNDOFF)));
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
    out->doubt[k] = 4.05 * (high - low);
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

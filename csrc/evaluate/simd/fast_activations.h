/* The activations of a fit without a bound, and the slopes of all. */
#ifndef NN_FAST_ACTIVATIONS_H
#define NN_FAST_ACTIVATIONS_H

#include "fast_exponentials.h"

/* The slopes of the others do not follow from their outputs so cheaply, and are stored. */
INLINE bool has_plain_slope(nn_activation_kind kind) {
  return kind == NN_LOGISTIC || kind == NN_TANH;
}

INLINE vec plain_slope(nn_activation_kind kind, vec a) {
  return kind == NN_LOGISTIC ? a * (1 - a) : 1 - a * a;
}

/* For e = 2 half. As in neuralnet, 1 + e is rounded before the division: that decides when a unit
 * saturates. */
INLINE vec logistic_of(vec half) { return 1 / multiply_add(half, splat(2), splat(1)); }
/* 1 - |tanh|, for exp(2 |z|) = 2 half. */
INLINE vec tanh_gap_of(vec half) { return 1 / (half + 0.5); }
INLINE vec with_sign_of(vec z, vec size) {
  return (vec)((bits)size ^ ((bits)z & (bits)splat(-0.0)));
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
INLINE void fast_softplus(const vec *z, vec *values, vec *slopes) {
  vec half[GROUP];
  NN_UNROLLED (k, GROUP) half[k] = half_exp_of_minus(lower(magnitude(z[k]), splat(700)));
  log_of_one_plus_twice(half, values);
  NN_UNROLLED (k, GROUP) {
    values[k] += higher(splat(0), z[k]);
    slopes[k] = choose(z[k] > 0, splat(0.5), half[k]) / (0.5 + half[k]);
  }
}

/* Sets `slopes` only where they are not plain. */
INLINE void fast_activate(nn_activation_kind kind, const vec *z, vec *values, vec *slopes) {
  if (kind == NN_SOFTPLUS) fast_softplus(z, values, slopes);
  NN_UNROLLED (k, GROUP) {
    if (kind == NN_LOGISTIC) {
      const vec x = lower(higher(z[k], splat(LOGISTIC_LOWEST)), splat(LOGISTIC_HIGHEST));
      values[k] = logistic_of(half_exp_of_minus(x));
    } else if (kind == NN_TANH) {
      const vec x = higher(-2 * magnitude(z[k]), splat(-80));
      values[k] = with_sign_of(z[k], 1 - tanh_gap_of(half_exp_of_minus(x)));
    } else if (kind == NN_RELU) {
      values[k] = higher(splat(0), z[k]);
      slopes[k] = only(z[k] > 0, splat(1));
    } else if (kind == NN_LINEAR) {
      values[k] = z[k], slopes[k] = splat(1);
    }
  }
}

#endif

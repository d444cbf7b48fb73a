/* The exact pass's work on single elements, in vectors but with the bytes of R's scalar code. */
#include "vector.h"

static const double EXP_LINEAR_BELOW = 0x1p-26;

static double host_denominator(double z, bool exp_is_linear_near_zero) {
  return 1 + (exp_is_linear_near_zero && fabs(z) <= EXP_LINEAR_BELOW ? 1 - z : exp(-z));
}

#if defined(FUSED) && defined(__GLIBC__) && !defined(__INTEL_LLVM_COMPILER)
/* glibc's exp is within 0.511 ulp. So work out exp(-z) to some bits beyond double precision, and
 * bracket what glibc can return: see "The exact logistic" in docs/error-bound.md. */
typedef struct {
  vec r[GROUP], r_error[GROUP], half_scale[GROUP], rest[GROUP];
} reduced_exp;

/* The first half has a loop of its own, because processors overlap short loop bodies far better. */
INLINE void reduce_exp(const vec *z, reduced_exp *out) {
  /* (exp(r) - 1 - r - r^2 / 2) / r^3 for |r| <= log(2) / 2, to 0.008 u in exp(r). */
  static const double series[] = {
      0x1.61b2b7617544bp-33, 0x1.1f730349868cep-29, 0x1.ae643449fe524p-26, 0x1.27e4db646b17ep-22,
      0x1.71de3a590520ap-19, 0x1.a01a01a6d889cp-16, 0x1.a01a01a019b2ap-13, 0x1.6c16c16c162d4p-10,
      0x1.1111111111111p-7,  0x1.5555555555556p-5,  0x1.5555555555555p-3};
  vec *r = out->r, *r_error = out->r_error, *half_scale = out->half_scale, *rest = out->rest;
  NN_UNROLLED (k, GROUP) {
    vec x = -lower(splat(LOGISTIC_HIGHEST), higher(splat(LOGISTIC_LOWEST), z[k]));
    vec rounded = multiply_add(x, splat(LOG2_E), splat(ROUNDER)), power = rounded - ROUNDER;
    vec r_high = multiply_add(power, splat(-LN2_HIGH), x), r_low = power * -LN2_LOW;
    r[k] = r_high + r_low;
    r_error[k] = (r_high - r[k]) + r_low;
    half_scale[k] = (vec)(((bits)rounded << 52) + (bits)splat(0.5));
    rest[k] = splat(2 * series[0]);
  }
  NN_UNROLLED (i, (int)NN_COUNT(series) - 1) {
    NN_UNROLLED (k, GROUP) rest[k] = multiply_add(rest[k], r[k], splat(2 * series[i + 1]));
  }
}

INLINE void bracket_denominators(const reduced_exp *in, vec *low, vec *high) {
  const vec *r = in->r, *r_error = in->r_error, *half_scale = in->half_scale, *rest = in->rest;
  NN_UNROLLED (k, GROUP) {
    vec half_r = 0.5 * r[k], square = half_r * r[k], linear = 1 + r[k], head = linear + square;
    vec lost = ((1 - linear) + r[k]) + ((linear - head) + square) +
               multiply_add(r_error[k], head, multiply_add(half_r, r[k], -square));
    vec tail = multiply_add(square * r[k], rest[k], lost);
    vec margin = multiply_add(magnitude(tail), splat(6 * 0x1p-53), splat(0x1p-58));
    low[k] = multiply_add((head + (tail - margin)) * half_scale[k], splat(2), splat(1));
    high[k] = multiply_add((head + (tail + margin)) * half_scale[k], splat(2), splat(1));
  }
}
#else
/* Nothing is assumed of this libm, so it is asked every time. */
typedef char reduced_exp;
INLINE void reduce_exp(const vec *z, reduced_exp *out) { (void)z, *out = 0; }
INLINE void bracket_denominators(const reduced_exp *in, vec *low, vec *high) {
  (void)in;
  NN_UNROLLED (k, GROUP) low[k] = splat(1), high[k] = splat(INFINITY);
}
#endif

FUNCTION void exact_logistic(double *values, size_t count, bool exp_is_linear_near_zero) {
  enum { BATCH = 16 * GROUP_ROWS };
  const vec linear_below = splat(exp_is_linear_near_zero ? EXP_LINEAR_BELOW : -1);
  for (size_t first = 0; first < count; first += BATCH) {
    double *batch = values + first, denominators[BATCH];
    const size_t size = nn_min_size(BATCH, count - first);
    uint64_t doubtful[BATCH / 64] = {0};
    reduced_exp reduced[BATCH / GROUP_ROWS];
    vec z[GROUP], low[GROUP], high[GROUP];
    for (size_t at = 0; at < size; at += GROUP_ROWS) {
      NN_UNROLLED (k, GROUP) z[k] = load(batch + nn_min_size(at + k * LANES, size - 1));
      reduced_exp part;
      reduce_exp(z, &part);
      reduced[at / GROUP_ROWS] = part;
    }
    for (size_t at = 0; at < size; at += GROUP_ROWS) {
      bracket_denominators(&reduced[at / GROUP_ROWS], low, high);
      uint64_t lanes = 0;
      NN_UNROLLED (k, GROUP) {
        z[k] = load(batch + nn_min_size(at + k * LANES, size - 1));
        store(denominators + at + k * LANES, low[k]);
        vec other = only(~(magnitude(z[k]) <= linear_below), high[k]);
        lanes |= (uint64_t)(DIFFERING_LANES(low[k], other)) << k * LANES;
      }
      doubtful[at / 64] |= lanes << at % 64;
    }
    /* Listed without a branch on each, since their number in a word is noise to a predictor. */
    uint16_t places[BATCH + 4];
    size_t place_count = 0;
    if (size % 64) doubtful[size / 64] &= UINT64_MAX >> (64 - size % 64);
    for (size_t word = 0; word * 64 < size; word++) {
      uint64_t left = doubtful[word];
      do {
        NN_UNROLLED (k, 4) {
          places[place_count] = (uint16_t)(word * 64 + __builtin_ctzll(left | 1ull << 63));
          place_count += left != 0;
          left &= left - 1;
        }
      } while (left);
    }
    for (size_t i = 0; i < place_count; i++)
      denominators[places[i]] = host_denominator(batch[places[i]], exp_is_linear_near_zero);
    for (size_t at = 0; at < size; at += LANES) store(batch + at, 1 / load(denominators + at));
  }
}

FUNCTION void exact_times_slope(nn_activation_kind kind, const double *outputs,
                                const double *factors, double *out, size_t count) {
  for (size_t i = 0; i < count; i += LANES) {
    vec a = load(outputs + i);
    vec slope = kind == NN_LOGISTIC ? a * (1 - a)
                : kind == NN_TANH   ? 1 - a * a
                                    : only(a > 0, splat(1));
    store(out + i, slope * load(factors + i));
  }
}

FUNCTION void exact_subtract(const double *a, const double *b, double *out, size_t count) {
  size_t i = 0;
  for (; i + LANES <= count; i += LANES) store(out + i, load(a + i) - load(b + i));
  for (; i < count; i++) out[i] = a[i] - b[i];
}

FUNCTION bool all_below(const double *values, size_t count, double limit) {
  bool is_below = true;
  for (size_t i = 0; count < GROUP_ROWS && i < count; i++) is_below &= fabs(values[i]) < limit;
  /* Magnitudes order as their bits do, with NaN on top. So one that is too large sets the sign. */
  mask spare[GROUP] = {0};
  for (size_t next = 0; count >= GROUP_ROWS && next < count; next += GROUP_ROWS) {
    const double *group = values + nn_min_size(next, count - GROUP_ROWS);
    NN_UNROLLED (k, GROUP)
      spare[k] |= ((mask)splat(limit) - 1) - (mask)magnitude(load(group + k * LANES));
  }
  const mask any = (spare[0] | spare[1]) | (spare[2] | spare[3]);
  return is_below && !DIFFERING_LANES(only(any < 0, splat(1)), splat(0));
}

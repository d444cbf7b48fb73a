/* The exact pass's work on single elements, in vectors but with the bytes of R's scalar code. */
#include "../exact/host.h"
#include "vector.h"

#if defined(FUSED) && defined(__GLIBC__) && !defined(__INTEL_LLVM_COMPILER)
/* glibc's exp is within 0.511 ulp. So work out exp(-z) to some bits beyond double precision, and
 * bracket what glibc can return: see "The exact logistic" in docs/error-bound.md. */
typedef struct {
  vec r, rest, entry, half_scale; /* exp(-z) = (1 + r + rest) x entry x 2 half_scale */
} reduced_exp;

INLINE reduced_exp reduce_exp(vec z) {
  /* (exp(r) - 1 - r) / r^2 for |r| <= log(2) / 32, to 0.0004 u in exp(r). */
  static const double series[] = {0x1.a01b0cb76698bp-13, 0x1.6c17ede661f5cp-10,
                                  0x1.11111110e0d94p-7,  0x1.55555554e8d7bp-5,
                                  0x1.5555555555556p-3,  0x1.0000000000001p-1};
  /* The log of each true power over its entry in SIXTEENTHS. */
  static const double shortfalls[] = {0,
                                      0x1.79aa65d837b6cp-54,
                                      -0x1.01b15eaa59348p-55,
                                      0x1.68efde3a8a894p-54,
                                      0x1.34d754db0abb6p-55,
                                      0x1.59f48a72a4c6dp-55,
                                      0x1.690cebb7aafb0p-56,
                                      0x1.063e1e21c5409p-54,
                                      -0x1.3b3efbf5e2229p-54,
                                      -0x1.b32dcb94da51dp-56,
                                      0x1.db72fc1f0eab4p-55,
                                      0x1.1affc2b91ce27p-56,
                                      0x1.c1a7792cb3387p-55,
                                      0x1.36eae30af0cb3p-56,
                                      0x1.4a385a63d07a7p-56,
                                      -0x1.ff7128fd391f1p-55};
  const double rounder = ROUNDER / 16 + 1022; /* which brings the exponent's bias along */
  z = lower(splat(LOGISTIC_HIGHEST), higher(splat(LOGISTIC_LOWEST), z));
  const vec rounded = multiply_add(z, splat(-LOG2_E), splat(rounder)), power = rounded - rounder;
  const vec r = multiply_add(power, splat(-LN2_HIGH), -z);
  const vec r_low = multiply_add(power, splat(-LN2_LOW), look_up(shortfalls, rounded)),
            whole = r + r_low;
  vec sum = splat(series[0]);
  NN_UNROLLED (i, (int)NN_COUNT(series) - 1) sum = multiply_add(sum, whole, splat(series[i + 1]));
  return (reduced_exp){r, multiply_add(whole * whole, sum, r_low), look_up(SIXTEENTHS, rounded),
                       (vec)((bits)rounded >> 4 << 52)};
}

/* 1 + exp(-z), rounded from both ends of what glibc can return. */
INLINE void bracket_denominator(reduced_exp in, vec *low, vec *high) {
  const vec entry = in.entry + in.entry, head = multiply_add(entry, in.r, entry);
  const vec tail = multiply_add(entry, in.rest, multiply_add(entry, in.r, entry - head));
  const double margin = 2 * 0x1p-58; /* u / 32, doubled as the entry is */
  *low = multiply_add(head + (tail - margin), in.half_scale, splat(1));
  *high = multiply_add(head + (tail + margin), in.half_scale, splat(1));
}
#else
/* Nothing is assumed of this libm, so it is asked every time. */
typedef char reduced_exp;
INLINE reduced_exp reduce_exp(vec z) { return (void)z, 0; }
INLINE void bracket_denominator(reduced_exp in, vec *low, vec *high) {
  (void)in, *low = splat(1), *high = splat(INFINITY);
}
#endif

FUNCTION void exact_logistic(double *values, size_t count, bool exp_is_linear_near_zero) {
  enum { BATCH = 512 };
  for (size_t first = 0; first < count; first += BATCH) {
    double *batch = values + first, outputs[BATCH];
    const size_t size = nn_min_size(BATCH, count - first);
    uint64_t doubtful[BATCH / 64] = {0};
    /* In two loops, because processors overlap short ones far better. */
    reduced_exp reduced[BATCH / LANES];
    for (size_t at = 0; at < size; at += LANES) reduced[at / LANES] = reduce_exp(load(batch + at));
    for (size_t word = 0; word * 64 < size; word++) {
      uint64_t lanes = 0;
      for (size_t at = word * 64, end = nn_min_size(at + 64, size); at < end; at += LANES) {
        vec low, high;
        bracket_denominator(reduced[at / LANES], &low, &high);
        store(outputs + at, 1 / low);
        uint64_t own = DIFFERING_LANES(low, high);
        if (exp_is_linear_near_zero)
          own |= LANES_BELOW(magnitude(load(batch + at)), splat(2 * NN_EXP_LINEAR_BELOW));
        lanes |= own << at % 64;
      }
      doubtful[word] = lanes;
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
      outputs[places[i]] = 1 / (1 + nn_exp(-batch[places[i]], exp_is_linear_near_zero));
    for (size_t at = 0; at < size; at += LANES) store(batch + at, load(outputs + at));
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

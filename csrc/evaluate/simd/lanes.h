/* Sums across lanes, in one order on every kernel: the upper half is added to the lower half, until
 * one number is left. */
#ifndef NN_LANES_H
#define NN_LANES_H

#include "vector.h"

/* The vectors that hold NN_SUM_LANES lanes, and how many such sums are taken at once. */
enum { PARTS = NN_SUM_LANES / LANES, SUMS_AT_ONCE = 4 };

#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (mask){__VA_ARGS__})
#endif

INLINE vec sum_of_parts(const vec *parts) {
  if (PARTS == 1) return parts[0];
  if (PARTS == 2) return parts[0] + parts[1];
  return (parts[0] + parts[2]) + (parts[1] + parts[3]);
}

/* Adds the sum of each of SUMS_AT_ONCE vectors to its element of `to`. */
INLINE void add_lane_sums(const vec *v, double *to) {
#if LANES == 8
  typedef double four __attribute__((vector_size(32), aligned(8)));
  vec ab = SHUFFLE(v[0], v[1], 0, 1, 2, 3, 8, 9, 10, 11) +
           SHUFFLE(v[0], v[1], 4, 5, 6, 7, 12, 13, 14, 15);
  vec cd = SHUFFLE(v[2], v[3], 0, 1, 2, 3, 8, 9, 10, 11) +
           SHUFFLE(v[2], v[3], 4, 5, 6, 7, 12, 13, 14, 15);
  vec pairs =
      SHUFFLE(ab, cd, 0, 1, 4, 5, 8, 9, 12, 13) + SHUFFLE(ab, cd, 2, 3, 6, 7, 10, 11, 14, 15);
  union {
    vec whole;
    four halves[2];
  } sorted = {SHUFFLE(pairs, pairs, 0, 2, 4, 6, 1, 3, 5, 7)};
  *(four *)to += sorted.halves[0] + sorted.halves[1];
#elif LANES == 4
  vec ac = SHUFFLE(v[0], v[2], 0, 1, 4, 5) + SHUFFLE(v[0], v[2], 2, 3, 6, 7);
  vec bd = SHUFFLE(v[1], v[3], 0, 1, 4, 5) + SHUFFLE(v[1], v[3], 2, 3, 6, 7);
  store(to, load(to) + (SHUFFLE(ac, bd, 0, 4, 2, 6) + SHUFFLE(ac, bd, 1, 5, 3, 7)));
#else
  for (int i = 0; i < SUMS_AT_ONCE; i += 2) {
    store(to + i, load(to + i) + (SHUFFLE(v[i], v[i + 1], 0, 2) + SHUFFLE(v[i], v[i + 1], 1, 3)));
  }
#endif
}

/* Adds each of `count` sets of NN_SUM_LANES lanes to its sum. Both arrays are in whole multiples of
 * SUMS_AT_ONCE. */
FUNCTION void fold_lanes(const double *lanes, size_t count, double *sums) {
  for (size_t i = 0; i < count; i += SUMS_AT_ONCE) {
    vec wholes[SUMS_AT_ONCE];
    NN_UNROLLED (k, SUMS_AT_ONCE) {
      wholes[k] = sum_of_parts((const vec *)(lanes + (i + k) * NN_SUM_LANES));
    }
    add_lane_sums(wholes, sums + i);
  }
}

#endif

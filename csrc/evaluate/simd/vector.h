/* Vectors of LANES doubles, in the vector extension of GCC and Clang. */
#ifndef NN_VECTOR_H
#define NN_VECTOR_H

typedef double vec __attribute__((vector_size(8 * LANES)));
typedef double unaligned_vec __attribute__((vector_size(8 * LANES), aligned(8)));
typedef uint64_t bits __attribute__((vector_size(8 * LANES)));
typedef int64_t mask __attribute__((vector_size(8 * LANES)));

#define FUNCTION static TARGET
#define APART static TARGET __attribute__((noinline))
#define INLINE static inline TARGET __attribute__((always_inline))

/* A loop of constant length over values that must stay in registers. */
#ifdef __clang__
#define NN_UNROLLED(i, count) _Pragma("clang loop unroll(full)") for (int i = 0; i < (count); i++)
#else
#define NN_UNROLLED(i, count) _Pragma("GCC unroll 16") for (int i = 0; i < (count); i++)
#endif

/* Vectors worked on side by side, which hides the latency of each. */
enum { GROUP = 4, GROUP_ROWS = GROUP * LANES };

INLINE vec splat(double x) { return x - (vec){0}; }

/* Not memcpy, after which the compiler must reload every pointer. */
INLINE vec load(const double *from) { return *(const unaligned_vec *)from; }
INLINE void store(double *to, vec v) { *(unaligned_vec *)to = v; }
INLINE void add_to(double *to, vec v) { store(to, load(to) + v); }
INLINE vec only(mask where, vec v) { return (vec)((bits)where & (bits)v); }
INLINE vec choose(mask where, vec a, vec b) {
  return (vec)((bits)only(where, a) | (bits)only(~where, b));
}
INLINE vec magnitude(vec v) { return (vec)((bits)v & INT64_MAX); }
/* With a NaN, these give their second argument. */
INLINE vec lower(vec a, vec b) { return MIN(a, b); }
INLINE vec higher(vec a, vec b) { return MAX(a, b); }

INLINE vec multiply_add(vec a, vec b, vec c) {
#ifdef FUSED
  return FUSED(a, b, c);
#else
  return a * b + c;
#endif
}

INLINE double sum_of_lanes(vec v) {
  double sums[2] = {v[0], v[1]};
  NN_UNROLLED (lane, LANES - 2) sums[lane % 2] += v[lane + 2];
  return sums[0] + sums[1];
}

INLINE double highest_lane(vec v) {
  double highest = v[0];
  NN_UNROLLED (lane, LANES - 1) highest = nn_max(highest, v[lane + 1]);
  return highest;
}

INLINE vec sum_of_group(const vec *v) { return (v[0] + v[1]) + (v[2] + v[3]); }
INLINE vec highest_of_group(const vec *v) { return higher(higher(v[0], v[1]), higher(v[2], v[3])); }

/* Calls `call(n)` with the block size as a constant n, so that its loops unroll. */
#define WITH_UNIT_BLOCK(size, call) \
  switch (size) {                   \
    case 1:                         \
      call(1);                      \
      break;                        \
    case 2:                         \
      call(2);                      \
      break;                        \
    case 3:                         \
      call(3);                      \
      break;                        \
    case 4:                         \
      if (UNIT_BLOCK >= 4) call(4); \
      break;                        \
    case 5:                         \
      if (UNIT_BLOCK >= 5) call(5); \
      break;                        \
    default:                        \
      if (UNIT_BLOCK >= 6) call(6); \
  }

/* exp(x) is 2^k exp(r), with k the whole number nearest x / log(2). Adding ROUNDER leaves k in the
 * low bits of the sum. LN2_HIGH ends in enough zeros for k times it to be exact. */
static const double ROUNDER = 0x1.8p52, LOG2_E = 0x1.71547652b82fep+0;
static const double LN2_HIGH = 0x1.62e42fefap-1, LN2_LOW = 0x1.cf79abc9e3b3ap-40;

/* 2^(i / 16). Adding ROUNDER / 16 leaves such an i in the lowest bits of a sum. */
static const double SIXTEENTHS[] = {
    0x1.0000000000000p+0, 0x1.0b5586cf9890fp+0, 0x1.172b83c7d517bp+0, 0x1.2387a6e756238p+0,
    0x1.306fe0a31b715p+0, 0x1.3dea64c123422p+0, 0x1.4bfdad5362a27p+0, 0x1.5ab07dd485429p+0,
    0x1.6a09e667f3bcdp+0, 0x1.7a11473eb0187p+0, 0x1.8ace5422aa0dbp+0, 0x1.9c49182a3f090p+0,
    0x1.ae89f995ad3adp+0, 0x1.c199bdd85529cp+0, 0x1.d5818dcfba487p+0, 0x1.ea4afa2a490dap+0};

/* From a table of 16, by the low bits of each lane. */
INLINE vec look_up(const double *table, vec indices) {
#ifdef LOOK_UP
  return LOOK_UP(table, indices);
#else
  vec found = {0};
  NN_UNROLLED (lane, LANES) found[lane] = table[((bits)indices)[lane] % 16];
  return found;
#endif
}

/* Beyond these, 1 + exp(-z) is infinite or 1. */
static const double LOGISTIC_LOWEST = -710, LOGISTIC_HIGHEST = 40;

#endif

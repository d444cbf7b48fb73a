/* The core's own random numbers, from one draw of a front's. They use whole numbers alone, so a
 * seed gives the same ones everywhere. */
#ifndef NN_RANDOM_H
#define NN_RANDOM_H

#include "base.h"

typedef struct {
  uint64_t state;
} nn_random;

/* In single precision, since platforms round the last bits of a normal draw differently. */
static inline nn_random nn_random_from(double seed, uint32_t stream) {
  union {
    float value;
    uint32_t bits;
  } rounded = {(float)nn_max(-1e30, nn_min(seed, 1e30))};
  return (nn_random){(uint64_t)stream << 32 | rounded.bits};
}

/* From 0 up to 1: a Weyl sequence, scrambled with the constants of SplitMix64. */
static inline double nn_uniform(nn_random *random) {
  uint64_t x = random->state += 0x9e3779b97f4a7c15u;
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
  x = (x ^ x >> 27) * 0x94d049bb133111ebu;
  return (double)((x ^ x >> 31) >> 11) * 0x1p-53;
}

#endif

/* Prints one core's peak in GFLOP/s: independent fused multiply-adds on its widest vectors. */
#include <stdio.h>
#include <time.h>

#if defined(__AVX512F__)
enum { LANES = 8 };
#elif defined(__AVX__)
enum { LANES = 4 };
#else
enum { LANES = 2 };
#endif
enum { CHAINS = 12, ROUNDS = 20000000, TRIALS = 5 };
typedef double vec __attribute__((vector_size(8 * LANES)));

static volatile double factor = 0.999999, sink;

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(void) {
  double best = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    vec chains[CHAINS], by = (vec){0} + factor;
    for (int i = 0; i < CHAINS; i++) chains[i] = by * i;
    double started = seconds();
    for (int round = 0; round < ROUNDS; round++) {
#pragma GCC unroll 12
      for (int i = 0; i < CHAINS; i++) chains[i] = chains[i] * by + by;
    }
    for (int i = 1; i < CHAINS; i++) chains[0] += chains[i];
    for (int lane = 0; lane < LANES; lane++) sink = chains[0][lane];
    double rate = 2e-9 * LANES * CHAINS * ROUNDS / (seconds() - started);
    best = rate > best ? rate : best;
  }
  printf("%.1f\n", best);
}

/* What every file of the core needs. It comes first in each, because it sets how they round. */
#ifndef NN_BASE_H
#define NN_BASE_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

/* R rounds each product before it adds, so the compiler may not fuse the two unasked. GCC ignores
 * the standard pragma, and Clang's -ffp-contract=fast overrides it: see nn_check_build. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
/* These change no value. They let GCC vectorise loops at -O2, as Clang does. */
#pragma GCC optimize("no-trapping-math", "tree-vectorize", "vect-cost-model=dynamic")
#endif
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    __FINITE_MATH_ONLY__
#error "-ffast-math and its parts change the results; build without them"
#endif

#include <float.h>
#include <math.h>
#include <string.h>

#include "../neuralnet_core.h"

#define NN_COUNT(array) (sizeof(array) / sizeof((array)[0]))

__attribute__((format(printf, 3, 4))) nn_status nn_fail(nn_message *message, nn_status status,
                                                        const char *format, ...);
nn_status nn_fail_for_memory(nn_message *message);
nn_status nn_fail_as_stopped(nn_message *message);
/* Adds an item to the list that ends the message. */
void nn_message_list(nn_message *message, size_t index, const char *item);

/* A container may see every core of its host, yet be given the time of only a few. Gives the cores
 * allowed by the control groups that the file `membership` lists, or else NN_MAX_THREADS. */
size_t nn_cgroup_quota(const char *mount, const char *membership);

/* Zeroed, vector-aligned arrays that are freed together. After one failure `failed` stays set, so
 * a caller takes all it needs and checks once. Each array has a vector's room to spare. */
typedef struct {
  void *newest;
  bool failed;
} nn_arena;

void *nn_arena_take(nn_arena *arena, size_t count, size_t size);
double *nn_arena_matrix(nn_arena *arena, size_t rows, size_t columns);
/* Takes a copy, since an arena often lives in one of its own arrays. */
void nn_arena_free(nn_arena arena);

/* Unlike fmin and fmax these are single instructions. With a NaN they give their second argument.
 */
static inline double nn_min(double a, double b) { return a < b ? a : b; }
static inline double nn_max(double a, double b) { return a > b ? a : b; }
static inline size_t nn_min_size(size_t a, size_t b) { return a < b ? a : b; }
static inline size_t nn_max_size(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t nn_divide_up(size_t a, size_t b) { return (a + b - 1) / b; }
/* A step of R's sum(), which is in long double unless R was built without it. */
static inline long double nn_add_as_r(long double sum, double term, bool is_short) {
  return is_short ? (double)sum + term : sum + term;
}
static inline bool nn_is_whole(double x, double lowest, double highest) {
  return x >= lowest && x <= highest && x == floor(x);
}

#endif

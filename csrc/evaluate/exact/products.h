/* R's three matrix products, by the route that R would take, since the route changes the bits. */
#ifndef NN_PRODUCTS_H
#define NN_PRODUCTS_H

#include "../../model/layout.h"
#include "../../support/pace.h"
#include "../simd/kernel.h"

typedef struct {
  nn_arithmetic arithmetic;
  const nn_kernel *kernel;
  /* Set while threads share runs. The BLAS stays on the calling thread: not every one is
   * thread-safe, and some split a product by settings that each thread has for itself. */
  nn_pacer *pacer;
} nn_algebra;

/* A column-major matrix. */
typedef struct {
  const double *values;
  size_t rows, columns;
  bool far_from_overflow; /* known to pass nn_is_far_from_overflow, which saves a scan */
} nn_matrix;

static inline bool nn_algebra_is_built_in(const nn_algebra *algebra) {
  return algebra->arithmetic.matprod == NN_MATPROD_BUILT_IN;
}

/* Whether the values are so far from overflow that none of R's tests for NaN and Inf can fire, and
 * that a product of two such matrices is finite. */
bool nn_is_far_from_overflow(const nn_algebra *algebra, const double *values, size_t count);

static inline nn_operand nn_operand_of(nn_matrix m) {
  return (nn_operand){m.values, m.rows, m.columns};
}

/* Each product is false if stopped. x %*% y */
bool nn_product(const nn_algebra *algebra, nn_matrix x, nn_matrix y, double *out);
/* tcrossprod(x, y). The columns of `out` are `out_step` apart: x.rows, unless the algebra is the
 * built-in one. */
bool nn_tcrossprod(const nn_algebra *algebra, nn_matrix x, nn_matrix y, double *out,
                   size_t out_step);
/* crossprod(x, y), into zeros. The built-in algebra adds to what is there, so it can take the rows
 * a block at a time. */
bool nn_crossprod(const nn_algebra *algebra, nn_matrix x, nn_matrix y, double *out);

/* The next of a fixed sequence in (-1, 1), for probes. */
static inline double nn_next_random(uint64_t *state) {
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return (double)(int64_t)(*state ^ *state >> 29) * 0x1p-63;
}

/* probe.c: whether the host's BLAS rounds as the built-in products do, on the products of this
 * network and number of rows. */
bool nn_rounds_as_built_in(const nn_algebra *algebra, const nn_layout *layout, size_t rows,
                           nn_pacer *pacer);

#endif

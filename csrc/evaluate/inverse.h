/* Dense algebra on square column-major matrices, which can be interrupted. */
#ifndef NN_INVERSE_H
#define NN_INVERSE_H

#include "../support/pace.h"
#include "simd/kernel.h"

/* Inverts in place. `condition` is the condition number in the 1-norm: infinite or NaN if the
 * matrix is singular. */
nn_status nn_invert(const nn_kernel *kernel, double *matrix, size_t n, double *condition,
                    nn_pacer *pacer, nn_message *message);

/* out = a b. False if stopped. */
bool nn_square_product(const nn_kernel *kernel, const double *a, const double *b, size_t n,
                       double *out, nn_pacer *pacer);

#endif

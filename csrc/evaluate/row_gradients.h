/* Each row's gradient. For the weight from input i to unit u it is i's value times u's delta, so it
 * is kept as those two factors, and multiplied out a few rows at a time. */
#ifndef NN_ROW_GRADIENTS_H
#define NN_ROW_GRADIENTS_H

#include "exact/exact_pass.h"

/* Column-major matrices with the rows of the pass's block, and a column for each unit. */
typedef struct {
  double *values, *deltas;
} nn_row_factors;

nn_row_factors nn_row_factors_take(const nn_exact_pass *pass, nn_arena *arena);
/* Fills them for the block that starts at row `first`. False if stopped. */
bool nn_find_row_factors(nn_exact_pass *pass, const double *weights, size_t first,
                         nn_row_factors factors, nn_pacer *pacer);

/* The block's column of what layer l's weights from `input` multiply. Input 0 is the bias's 1. */
const double *nn_row_inputs(const nn_exact_pass *pass, nn_row_factors factors, size_t l,
                            size_t input);

/* Some rows of the block in hand, and the free weights from `first_weight` on. */
typedef struct {
  size_t first_row, rows, first_weight;
} nn_row_range;

/* Writes the range's gradients, rows x weights. With `change`, the factors' derivatives in some
 * direction, it writes the gradients' derivatives instead. */
void nn_row_gradients(const nn_exact_pass *pass, nn_row_factors factors,
                      const nn_row_factors *change, nn_row_range range, double *out);

#endif

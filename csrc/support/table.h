#ifndef NN_TABLE_H
#define NN_TABLE_H

#include "base.h"

static inline double nn_table_at(nn_table table, size_t row, size_t column) {
  return table.columns[column][(ptrdiff_t)row * table.stride];
}

/* Copies `rows` rows from row `first` on into a column-major matrix whose columns are `step` apart.
 */
void nn_table_copy(nn_table table, size_t first, size_t rows, size_t columns, double *to,
                   size_t step);

/* Gives each column's largest magnitude, or NaN if it holds one. */
void nn_table_find_largest(nn_table table, size_t rows, size_t columns, double *largest);

#endif

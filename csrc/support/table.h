#ifndef NN_TABLE_H
#define NN_TABLE_H

#include "base.h"

/* Shows some of a table's rows, standardised, without a copy. Only table.c looks at it. */
struct nn_table_view {
  const uint32_t *rows;            /* NULL for all */
  const double *centres, *factors; /* NULL, or (x - centre) x factor for each column */
};

/* For a dense table without a view. */
static inline double nn_table_at(nn_table table, size_t row, size_t column) {
  return table.columns[column][(ptrdiff_t)row * table.stride];
}

/* Copies `rows` rows from row `first` on into a column-major matrix with columns `step` apart. */
void nn_table_copy(nn_table table, size_t first, size_t rows, size_t columns, double *to,
                   size_t step);

/* Multiplies those rows, after a column of ones, by `layer`, adding each sum's terms in order. The
 * zeros that it skips would change no byte. False, with nothing done, if the table is not sparse
 * enough to gain by that, or if they would. */
bool nn_table_sparse_product(nn_table table, size_t first, size_t rows, nn_operand layer,
                             double *sums);

/* The largest magnitude, or NaN if there is one. */
double nn_largest_magnitude(const double *values, size_t count);
/* The same for each column. */
void nn_table_find_largest(nn_table table, size_t rows, size_t columns, double *largest);

#endif

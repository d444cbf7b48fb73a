#include "table.h"

#include "../evaluate/simd/kernel.h"

/* Rows at a time, so that a row-major table is read from cache for all its columns but the first.
 */
enum { BAND = 128 };

void nn_table_copy(nn_table table, size_t first, size_t rows, size_t columns, double *to,
                   size_t step) {
  if (table.stride == 1) {
    for (size_t j = 0; j < columns; j++)
      memcpy(to + j * step, table.columns[j] + first, rows * sizeof *to);
    return;
  }
  for (size_t band = 0; band < rows; band += BAND) {
    size_t end = nn_min_size(band + BAND, rows);
    for (size_t j = 0; j < columns; j++) {
      for (size_t i = band; i < end; i++) to[i + j * step] = nn_table_at(table, first + i, j);
    }
  }
}

void nn_table_find_largest(nn_table table, size_t rows, size_t columns, double *largest) {
  const nn_kernel *kernel = nn_kernel_named("auto");
  for (size_t j = 0; j < columns; j++)
    largest[j] = table.stride == 1 ? kernel->largest(table.columns[j], rows) : 0;
  for (size_t first = 0; first < rows && table.stride != 1; first += BAND) {
    size_t count = nn_min_size(BAND, rows - first);
    for (size_t j = 0; j < columns; j++) {
      double band[BAND + 1];
      band[0] = largest[j];
      nn_table_copy((nn_table){table.columns + j, table.stride}, first, count, 1, band + 1, 0);
      largest[j] = kernel->largest(band, count + 1);
    }
  }
}

bool nn_find_non_finite(nn_table table, size_t rows, size_t columns, size_t *row, size_t *column) {
  double largest[BAND];
  for (*column = 0; *column < columns; ++*column) {
    if (*column % BAND == 0)
      nn_table_find_largest((nn_table){table.columns + *column, table.stride}, rows,
                            nn_min_size(BAND, columns - *column), largest);
    if (isfinite(largest[*column % BAND])) continue;
    for (*row = 0; isfinite(nn_table_at(table, *row, *column));) ++*row;
    return true;
  }
  return false;
}

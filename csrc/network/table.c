#include "table.h"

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
    size_t end = nn_fewer(band + BAND, rows);
    for (size_t j = 0; j < columns; j++) {
      for (size_t i = band; i < end; i++) to[i + j * step] = nn_table_at(table, first + i, j);
    }
  }
}

static bool is_finite(nn_table table, size_t rows, size_t columns) {
  size_t band = table.stride == 1 ? rows : BAND;
  for (size_t first = 0; first < rows; first += band) {
    size_t end = nn_fewer(first + band, rows);
    for (size_t j = 0; j < columns; j++) {
      for (size_t i = first; i < end; i++) {
        if (!isfinite(nn_table_at(table, i, j))) return false;
      }
    }
  }
  return true;
}

bool nn_find_non_finite(nn_table table, size_t rows, size_t columns, size_t *row, size_t *column) {
  if (is_finite(table, rows, columns)) return false;
  for (*column = 0;; ++*column) {
    for (*row = 0; *row < rows; ++*row) {
      if (!isfinite(nn_table_at(table, *row, *column))) return true;
    }
  }
}

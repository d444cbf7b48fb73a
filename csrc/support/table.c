#include "table.h"

#include "vectorised.h"

/* Rows at a time, so that a row-major table is in cache for all its columns but the first. */
enum { BAND = 128 };

static size_t source_row(nn_table table, size_t row) {
  return table.view && table.view->rows ? table.view->rows[row] : row;
}

static void copy_sparse(nn_table table, size_t first, size_t rows, size_t columns, double *to,
                        size_t step) {
  for (size_t j = 0; j < columns; j++) memset(to + j * step, 0, rows * sizeof *to);
  for (size_t i = 0; i < rows; i++) {
    const int64_t *extent = table.row_starts + source_row(table, first + i);
    for (int64_t at = extent[0]; at < extent[1]; at++) {
      to[i + (size_t)table.column_indices[at] * step] = table.values[at];
    }
  }
}

static void copy_dense(nn_table table, size_t first, size_t rows, size_t columns, double *to,
                       size_t step) {
  const uint32_t *chosen = table.view ? table.view->rows : NULL;
  if (table.stride == 1 && !chosen) {
    for (size_t j = 0; j < columns; j++) {
      memcpy(to + j * step, table.columns[j] + first, rows * sizeof *to);
    }
    return;
  }
  for (size_t band = 0; band < rows; band += BAND) {
    size_t end = nn_min_size(band + BAND, rows);
    for (size_t j = 0; j < columns; j++) {
      for (size_t i = band; i < end; i++) {
        to[i + j * step] = nn_table_at(table, chosen ? chosen[first + i] : first + i, j);
      }
    }
  }
}

NN_ALWAYS_INLINE double *standardise_columns(const nn_table_view *view, size_t rows, size_t columns,
                                             double *values, size_t step) {
  for (size_t j = 0; j < columns; j++) {
    const double centre = view->centres[j], factor = view->factors[j];
    double *column = values + j * step;
    for (size_t i = 0; i < rows; i++) column[i] = (column[i] - centre) * factor;
  }
  return values;
}

NN_VECTORISED(double *, standardise, standardise_columns,
              (const nn_table_view *view, size_t rows, size_t columns, double *values, size_t step),
              (view, rows, columns, values, step))

void nn_table_copy(nn_table table, size_t first, size_t rows, size_t columns, double *to,
                   size_t step) {
  (table.row_starts ? copy_sparse : copy_dense)(table, first, rows, columns, to, step);
  if (table.view && table.view->centres) standardise(table.view, rows, columns, to, step);
}

bool nn_table_sparse_product(nn_table table, size_t first, size_t rows, nn_operand layer,
                             double *sums) {
  enum { DENSE_TERMS_AN_ENTRY = 16 }; /* that take as long */
  if (!table.row_starts || (table.view && (table.view->rows || table.view->centres))) return false;
  const int64_t *starts = table.row_starts + first;
  if ((size_t)(starts[rows] - starts[0]) > rows * layer.rows / DENSE_TERMS_AN_ENTRY ||
      !isfinite(nn_largest_magnitude(layer.values, layer.rows * layer.columns))) {
    return false;
  }
  for (size_t j = 0; j < layer.columns; j++) {
    const double *unit = layer.values + j * layer.rows;
    for (size_t i = 0; i < rows; i++) {
      double sum = 0.0 + unit[0];
      for (int64_t at = starts[i]; at < starts[i + 1]; at++) {
        sum += table.values[at] * unit[table.column_indices[at] + 1];
      }
      sums[i + j * rows] = sum;
    }
  }
  return true;
}

/* Magnitudes order as their bits do, with NaN on top, and integers compare without a stall. */
NN_ALWAYS_INLINE double largest_by_bits(const double *values, size_t count) {
  int64_t largest = 0;
  for (size_t i = 0; i < count; i++) {
    int64_t bits;
    memcpy(&bits, &values[i], sizeof bits);
    bits &= INT64_MAX;
    largest = bits > largest ? bits : largest;
  }
  double magnitude;
  memcpy(&magnitude, &largest, sizeof magnitude);
  return magnitude;
}

NN_VECTORISED(double, largest_in_vectors, largest_by_bits, (const double *values, size_t count),
              (values, count))

double nn_largest_magnitude(const double *values, size_t count) {
  return largest_in_vectors(values, count);
}

void nn_table_find_largest(nn_table table, size_t rows, size_t columns, double *largest) {
  const bool is_contiguous = !table.row_starts && table.stride == 1;
  for (size_t j = 0; j < columns; j++) {
    largest[j] = is_contiguous ? nn_largest_magnitude(table.columns[j], rows) : 0;
  }
  if (table.row_starts) {
    for (int64_t at = table.row_starts[0]; at < table.row_starts[rows]; at++) {
      double *own = largest + table.column_indices[at];
      *own = largest_by_bits((double[]){*own, table.values[at]}, 2);
    }
    return;
  }
  for (size_t first = 0; first < rows && !is_contiguous; first += BAND) {
    size_t count = nn_min_size(BAND, rows - first);
    for (size_t j = 0; j < columns; j++) {
      double band[BAND + 1];
      band[0] = largest[j];
      for (size_t i = 0; i < count; i++) band[i + 1] = nn_table_at(table, first + i, j);
      largest[j] = nn_largest_magnitude(band, count + 1);
    }
  }
}

static bool find_in_sparse(nn_table table, size_t rows, size_t *row, size_t *column) {
  *column = SIZE_MAX;
  for (size_t i = 0; i < rows; i++) {
    for (int64_t at = table.row_starts[i]; at < table.row_starts[i + 1]; at++) {
      if (isfinite(table.values[at]) || (size_t)table.column_indices[at] >= *column) continue;
      *row = i, *column = (size_t)table.column_indices[at];
    }
  }
  return *column != SIZE_MAX;
}

bool nn_find_non_finite(nn_table table, size_t rows, size_t columns, size_t *row, size_t *column) {
  if (table.row_starts) return find_in_sparse(table, rows, row, column);
  double largest[BAND];
  for (*column = 0; *column < columns; ++*column) {
    if (*column % BAND == 0) {
      nn_table rest = {.columns = table.columns + *column, .stride = table.stride};
      nn_table_find_largest(rest, rows, nn_min_size(BAND, columns - *column), largest);
    }
    if (isfinite(largest[*column % BAND])) continue;
    for (*row = 0; isfinite(nn_table_at(table, *row, *column));) ++*row;
    return true;
  }
  return false;
}

/* Matrix products that round as the reference BLAS does. Lanes hold different elements of the
 * result, so each element still gets its terms one by one, in order. */
#include "vector.h"

INLINE void product_block(const double *a, size_t rows, nn_view b, double *out, size_t out_step,
                          const int columns) {
  vec sums[6][GROUP] = {0};
  for (size_t i = 0; i < b.rows; i++) {
    NN_UNROLLED (j, columns) {
      vec factor = splat(b.values[i * b.row_step + j * b.column_step]);
      NN_UNROLLED (k, GROUP) sums[j][k] += load(a + i * rows + k * LANES) * factor;
    }
  }
  NN_UNROLLED (j, columns) {
    NN_UNROLLED (k, GROUP) store(out + j * out_step + k * LANES, sums[j][k]);
  }
}

FUNCTION void exact_product(const double *a, size_t rows, nn_view b, double *out, size_t out_step) {
  if (rows < GROUP_ROWS) {
    for (size_t j = 0; j < b.columns; j++) {
      for (size_t row = 0; row < rows; row++) {
        double sum = 0;
        for (size_t i = 0; i < b.rows; i++) {
          sum += a[row + i * rows] * b.values[i * b.row_step + j * b.column_step];
        }
        out[row + j * out_step] = sum;
      }
    }
    return;
  }
  for (size_t next = 0; next < rows; next += GROUP_ROWS) {
    size_t row = nn_min_size(next, rows - GROUP_ROWS); /* the last group overlaps the one before */
    for (size_t j = 0, size; j < b.columns; j += size) {
      size =
          nn_next_share(b.columns - j, UNIT_BLOCK - 1); /* the unfused product takes a register */
      nn_view part = b;
      part.values += j * b.column_step;
#define CALL(n) product_block(a + row, rows, part, out + row + j * out_step, out_step, n)
      WITH_UNIT_BLOCK(size, CALL)
#undef CALL
    }
  }
}

enum { CROSS_ROWS = 256, CROSS_COLUMNS = 8 };

/* Adds to `sums` the products of a's columns with `lanes` columns of b, which lie across `b_rows`.
 */
INLINE void add_cross_block(const double *a, size_t a_step, size_t a_columns, const vec *b_rows,
                            size_t rows, size_t lanes, double *sums, size_t sums_step) {
  const double *columns[CROSS_COLUMNS];
  double gathered[CROSS_COLUMNS][LANES] = {0};
  vec totals[CROSS_COLUMNS];
  for (size_t j = 0; j < lanes; j++) {
    for (size_t i = 0; i < a_columns; i++) gathered[i][j] = sums[i + j * sums_step];
  }
  NN_UNROLLED (i, CROSS_COLUMNS) {
    columns[i] = a + nn_min_size((size_t)i, a_columns - 1) * a_step;
    totals[i] = load(gathered[i]);
  }
  for (size_t row = 0; row < rows; row++) {
    NN_UNROLLED (i, CROSS_COLUMNS) totals[i] += splat(columns[i][row]) * b_rows[row];
  }
  NN_UNROLLED (i, CROSS_COLUMNS) store(gathered[i], totals[i]);
  for (size_t j = 0; j < lanes; j++) {
    for (size_t i = 0; i < a_columns; i++) sums[i + j * sums_step] = gathered[i][j];
  }
}

FUNCTION void exact_add_crossproduct(const double *a, size_t a_columns, const double *b,
                                     size_t b_columns, size_t rows, double *sums) {
  vec b_rows[CROSS_ROWS];
  for (size_t first = 0; first < rows; first += CROSS_ROWS) {
    size_t count = nn_min_size(CROSS_ROWS, rows - first);
    for (size_t j = 0; j < b_columns; j += LANES) {
      size_t lanes = nn_min_size(LANES, b_columns - j);
      for (size_t row = 0; row < count; row++) b_rows[row] = splat(b[first + row + j * rows]);
      for (size_t lane = 1; lane < lanes; lane++) {
        const double *column = b + first + (j + lane) * rows;
        for (size_t row = 0; row < count; row++)
          ((double *)b_rows)[row * LANES + lane] = column[row];
      }
      for (size_t i = 0; i < a_columns; i += CROSS_COLUMNS) {
        add_cross_block(a + first + i * rows, rows, nn_min_size(CROSS_COLUMNS, a_columns - i),
                        b_rows, count, lanes, sums + i + j * a_columns, a_columns);
      }
    }
  }
}

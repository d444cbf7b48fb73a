/* Gauss-Jordan elimination with partial pivoting. A panel of columns is eliminated on its own, and
 * then applied to the others as one product. */
#include "inverse.h"

enum { PANEL = 32 };

static double one_norm(const double *matrix, size_t n) {
  double norm = 0;
  for (size_t j = 0; j < n; j++) {
    double sum = 0;
    for (size_t i = 0; i < n; i++) sum += fabs(matrix[i + j * n]);
    if (isnan(sum)) return NAN;
    norm = nn_max(norm, sum);
  }
  return norm;
}

static void swap(double *a, double *b, size_t count, size_t step) {
  for (size_t i = 0; i < count * step; i += step) {
    double kept = a[i];
    a[i] = b[i];
    b[i] = kept;
  }
}

static void eliminate_panel(double *matrix, size_t n, size_t first, size_t end, size_t *pivots) {
  for (size_t k = first; k < end; k++) {
    double *column = matrix + k * n;
    pivots[k] = k;
    for (size_t i = k + 1; i < n; i++) {
      if (fabs(column[i]) > fabs(column[pivots[k]])) pivots[k] = i;
    }
    swap(matrix + k, matrix + pivots[k], n, n);
    double reciprocal = 1 / column[k];
    for (size_t i = 0; i < n; i++) column[i] *= -reciprocal;
    column[k] = reciprocal;
    for (size_t j = first; j < end; j++) {
      if (j == k) continue;
      double *other = matrix + j * n, factor = other[k];
      other[k] = 0;
      for (size_t i = 0; i < n; i++) other[i] += factor * column[i];
    }
  }
}

/* Updates the panel of columns from `other` on. */
static void apply_panel(const nn_kernel *kernel, double *matrix, size_t n, size_t first, size_t end,
                        size_t other, double *product) {
  size_t width = nn_min_size(PANEL, n - other);
  double *columns = matrix + other * n;
  nn_view pivot_rows = {columns + first, end - first, width, 1, n};
  kernel->product(matrix + first * n, n, pivot_rows, product, n);
  for (size_t j = 0; j < width; j++)
    memset(columns + first + j * n, 0, (end - first) * sizeof *columns);
  for (size_t i = 0; i < n * width; i++) columns[i] += product[i];
}

nn_status nn_invert(const nn_kernel *kernel, double *matrix, size_t n, double *condition,
                    nn_pacer *pacer, nn_message *message) {
  nn_arena arena = {0};
  size_t *pivots = nn_arena_take(&arena, n, sizeof *pivots);
  double *product = nn_arena_matrix(&arena, n, PANEL);
  nn_status status = arena.failed ? nn_fail_for_memory(message) : NN_OK;
  *condition = one_norm(matrix, n);
  for (size_t first = 0; first < n && status == NN_OK; first += PANEL) {
    size_t end = nn_min_size(first + PANEL, n);
    eliminate_panel(matrix, n, first, end, pivots);
    for (size_t other = 0; other < n && status == NN_OK; other += PANEL) {
      if (other != first) apply_panel(kernel, matrix, n, first, end, other, product);
      if (!nn_pace(pacer, n * PANEL * PANEL)) status = nn_fail_as_stopped(message);
    }
  }
  for (size_t k = n; status == NN_OK && k-- > 0;)
    swap(matrix + k * n, matrix + pivots[k] * n, n, 1);
  *condition *= one_norm(matrix, n);
  nn_arena_free(arena);
  return status;
}

bool nn_square_product(const nn_kernel *kernel, const double *a, const double *b, size_t n,
                       double *out, nn_pacer *pacer) {
  for (size_t j = 0; j < n; j += PANEL) {
    size_t width = nn_min_size(PANEL, n - j);
    kernel->product(a, n, (nn_view){b + j * n, n, width, 1, n}, out + j * n, n);
    if (!nn_pace(pacer, n * n * width)) return false;
  }
  return true;
}

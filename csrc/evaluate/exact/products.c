#include "products.h"

#include "host.h"

bool nn_is_far_from_overflow(const nn_algebra *algebra, const double *values, size_t count) {
  return algebra->kernel->all_below(values, count, 0x1p480);
}

/* R looks for NaN and Inf in sums, of neighbours or of everything, so huge numbers count too. */
static bool may_hold_non_finite(const nn_algebra *algebra, nn_matrix matrix) {
  size_t count = matrix.rows * matrix.columns;
  if (matrix.far_from_overflow || nn_is_far_from_overflow(algebra, matrix.values, count))
    return false;
  bool in_pairs = algebra->arithmetic.matprod == NN_MATPROD_DEFAULT;
  double sum = 0;
  for (size_t i = 0; i < count && isfinite(sum); i++) {
    bool starts_pair = in_pairs && (count - i) % 2 == 0;
    sum = (starts_pair ? 0 : sum) + matrix.values[i];
  }
  return !isfinite(sum);
}

typedef enum { IN_ORDER, IN_LONG_DOUBLE, BY_BLAS, BY_HOST } route;

static route choose_route(const nn_algebra *algebra, nn_matrix x, nn_matrix y) {
  if (nn_algebra_is_built_in(algebra) || !x.rows || !x.columns || !y.rows || !y.columns)
    return IN_ORDER;
  const nn_arithmetic *host = &algebra->arithmetic;
  bool own_loops = host->found[NN_OWN_LOOPS];
  if (host->matprod == NN_MATPROD_INTERNAL) return own_loops ? BY_HOST : IN_LONG_DOUBLE;
  if (host->found[NN_OWN_PRODUCTS]) return BY_HOST;
  if (host->matprod == NN_MATPROD_BLAS) return BY_BLAS;
  if (!may_hold_non_finite(algebra, x) && !may_hold_non_finite(algebra, y)) return BY_BLAS;
  return own_loops ? BY_HOST : IN_ORDER;
}

static nn_view view(nn_matrix m, bool transposed) {
  return transposed ? (nn_view){m.values, m.columns, m.rows, m.rows, 1}
                    : (nn_view){m.values, m.rows, m.columns, 1, m.rows};
}

static void multiply_in_long_double(nn_view a, nn_view b, double *out) {
  for (size_t j = 0; j < b.columns; j++) {
    for (size_t i = 0; i < a.rows; i++) {
      long double sum = 0;
      for (size_t k = 0; k < a.columns; k++) {
        sum += a.values[i * a.row_step + k * a.column_step] *
               b.values[k * b.row_step + j * b.column_step];
      }
      out[i + j * a.rows] = (double)sum;
    }
  }
}

typedef struct {
  const nn_algebra *algebra;
  nn_matrix x, y;
  bool x_transposed, y_transposed;
  double *out;
} blas_call;

static void multiply_by_blas(void *argument) {
  const blas_call *call = argument;
  const nn_algebra *algebra = call->algebra;
  const nn_matrix x = call->x, y = call->y;
  const bool x_transposed = call->x_transposed, y_transposed = call->y_transposed;
  double *out = call->out;
  const nn_view a = view(x, x_transposed), b = view(y, y_transposed);
  const int m = (int)a.rows, n = (int)b.columns, k = (int)a.columns, step = 1;
  const int x_rows = (int)x.rows, x_columns = (int)x.columns;
  const int y_rows = (int)y.rows, y_columns = (int)y.columns;
  const double one = 1, zero = 0;
  if (n == 1) {
    algebra->arithmetic.dgemv(x_transposed ? "T" : "N", &x_rows, &x_columns, &one, x.values,
                              &x_rows, y.values, &step, &zero, out, &step, 1);
  } else if (m == 1) {
    algebra->arithmetic.dgemv(y_transposed ? "N" : "T", &y_rows, &y_columns, &one, y.values,
                              &y_rows, x.values, &step, &zero, out, &step, 1);
  } else {
    algebra->arithmetic.dgemm(x_transposed ? "T" : "N", y_transposed ? "T" : "N", &m, &n, &k, &one,
                              x.values, &x_rows, y.values, &y_rows, &zero, out, &m, 1, 1);
  }
}

/* At most one operand is transposed. */
static bool multiply(const nn_algebra *algebra, nn_matrix x, bool x_transposed, nn_matrix y,
                     bool y_transposed, double *out, size_t out_step) {
  const nn_view a = view(x, x_transposed), b = view(y, y_transposed);
  const route chosen = choose_route(algebra, x, y);
  if (chosen == BY_HOST) {
    const char *function = x_transposed ? "crossprod" : y_transposed ? "tcrossprod" : "%*%";
    return nn_ask_host(algebra, function, nn_operand_of(x), nn_operand_of(y), out,
                       a.rows * b.columns);
  }
  if (chosen == BY_BLAS) {
    blas_call call = {algebra, x, y, x_transposed, y_transposed, out};
    algebra->pacer ? nn_on_calling_thread(algebra->pacer, multiply_by_blas, &call)
                   : multiply_by_blas(&call);
  } else if (chosen == IN_LONG_DOUBLE) {
    multiply_in_long_double(a, b, out);
  } else if (x_transposed) {
    algebra->kernel->add_crossproduct(x.values, x.columns, y.values, y.columns, x.rows, out);
  } else {
    algebra->kernel->product(x.values, x.rows, b, out, out_step);
  }
  return true;
}

bool nn_product(const nn_algebra *algebra, nn_matrix x, nn_matrix y, double *out) {
  return multiply(algebra, x, false, y, false, out, x.rows);
}

bool nn_tcrossprod(const nn_algebra *algebra, nn_matrix x, nn_matrix y, double *out,
                   size_t out_step) {
  return multiply(algebra, x, false, y, true, out, out_step);
}

bool nn_crossprod(const nn_algebra *algebra, nn_matrix x, nn_matrix y, double *out) {
  return multiply(algebra, x, true, y, false, out, x.columns);
}

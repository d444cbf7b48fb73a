/* Reads R's lists, vectors and tables. */
#include <string.h>

#include "r_glue.h"

SEXP list_element(SEXP list, const char *name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) return VECTOR_ELT(list, i);
  return R_NilValue;
}

const char *list_string(SEXP list, const char *name) {
  return Rf_translateChar(STRING_ELT(list_element(list, name), 0));
}

const double *doubles_or_null(SEXP vector) {
  return Rf_xlength(vector) == 0 ? NULL : REAL_RO(vector);
}

SEXP copy_doubles(const double *values, size_t count) {
  SEXP copy = Rf_allocVector(REALSXP, (R_xlen_t)count);
  if (count > 0) memcpy(REAL(copy), values, count * sizeof *values);
  return copy;
}

SEXP list_of_numbers(const char **fields, size_t first, const double *numbers) {
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, fields));
  for (size_t i = first; fields[i][0]; i++)
    SET_VECTOR_ELT(list, (R_xlen_t)i, Rf_ScalarReal(numbers[i - first]));
  UNPROTECT(1);
  return list;
}

nn_table view_table(SEXP data, size_t rows, size_t columns, const double **pointers) {
  bool is_list = TYPEOF(data) == VECSXP;
  if ((size_t)Rf_xlength(data) != (is_list ? columns : rows * columns))
    Rf_errorcall(R_NilValue, "The data do not have the %.0f column(s) that the network needs.",
                 (double)columns);
  for (size_t j = 0; j < columns; j++) {
    SEXP vector = is_list ? VECTOR_ELT(data, (R_xlen_t)j) : data;
    if (is_list && (size_t)Rf_xlength(vector) != rows)
      Rf_errorcall(R_NilValue, "The data's columns differ in length.");
    pointers[j] = REAL_RO(vector) + (is_list ? 0 : j * rows);
  }
  return (nn_table){.columns = pointers, .stride = 1};
}

nn_table view_matrix(SEXP matrix) {
  size_t columns = (size_t)Rf_ncols(matrix);
  const double **pointers = (const double **)R_alloc(columns, sizeof *pointers);
  return view_table(matrix, (size_t)Rf_nrows(matrix), columns, pointers);
}

/* Gives the row and column of the first NA, NaN or infinity, or NULL. */
SEXP find_non_finite(SEXP matrix) {
  size_t rows = (size_t)Rf_nrows(matrix), columns = (size_t)Rf_ncols(matrix), row, column;
  if (!nn_find_non_finite(view_matrix(matrix), rows, columns, &row, &column)) return R_NilValue;
  return copy_doubles((double[]){(double)row + 1, (double)column + 1}, 2);
}

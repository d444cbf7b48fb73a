/* The statistics of compare_algorithms(). */
#include "r_glue.h"

static size_t rows_of(SEXP matrix) { return (size_t)Rf_nrows(matrix); }
static size_t columns_of(SEXP matrix) { return (size_t)Rf_ncols(matrix); }

static nn_table view(SEXP matrix, size_t rows, size_t columns) {
  return view_table(matrix, rows, columns, (const double **)R_alloc(columns, sizeof(double *)));
}

static void check_length(SEXP vector, size_t length) {
  if ((size_t)Rf_xlength(vector) != length) Rf_error("The scores differ in length.");
}

SEXP share_of_ascents(SEXP steps, SEXP errors, SEXP rejections) {
  size_t rows = rows_of(steps);
  check_length(errors, rows);
  check_length(rejections, rows);
  return Rf_ScalarReal(
      nn_share_of_ascents(REAL_RO(steps), REAL_RO(errors), REAL_RO(rejections), rows));
}

SEXP targets_are_classes(SEXP targets) {
  size_t rows = rows_of(targets), columns = columns_of(targets);
  return Rf_ScalarLogical(nn_rows_name_classes(view(targets, rows, columns), rows, columns));
}

SEXP test_score(SEXP outputs, SEXP targets, SEXP are_classes) {
  size_t rows = rows_of(targets), columns = columns_of(targets);
  check_length(outputs, rows * columns);
  if (!Rf_asLogical(are_classes)) {
    return Rf_ScalarReal(
        nn_root_mean_square_error(REAL_RO(outputs), REAL_RO(targets), rows * columns));
  }
  double *shares = (double *)R_alloc(rows * (columns + 1), sizeof *shares);
  nn_class_shares(view(outputs, rows, columns), rows, columns, shares);
  return Rf_ScalarReal(nn_percent_correct(shares, REAL_RO(targets), rows, columns));
}

SEXP compare_pairs(SEXP baseline, SEXP scores, SEXP comparisons) {
  check_length(scores, rows_of(baseline));
  nn_pairing found = nn_compare_pairs(REAL_RO(baseline), REAL_RO(scores), rows_of(baseline),
                                      (size_t)Rf_asInteger(comparisons));
  return copy_doubles(
      (double[]){found.baseline_higher, found.higher, found.p_value, found.significant}, 4);
}

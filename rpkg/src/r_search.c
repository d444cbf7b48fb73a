/* The search of cv.neuralnet(). */
#include "r_trainer.h"

SEXP default_recipe(SEXP inputs, SEXP targets, SEXP case_weights) {
  nn_problem problem = {.rows = (size_t)Rf_nrows(targets),
                        .targets = view_matrix(targets),
                        .case_weights = doubles_or_null(case_weights)};
  nn_layout *layout;
  nn_message message;
  nn_status status = nn_layout_create((size_t)Rf_ncols(inputs), NULL, 0, (size_t)Rf_ncols(targets),
                                      1, &layout, &message);
  raise_failure(status, &message, R_NilValue);
  problem.layout = layout;
  nn_recipe recipe = nn_default_recipe(&problem);
  nn_layout_free(layout);
  const char *fields[] = {"algorithm", "act.fct",   "output.act.fct", "err.fct", "hidden",
                          "rep",       "threshold", "stepmax",        ""};
  const char *names[] = {recipe.algorithm, recipe.activation, recipe.output_activation,
                         recipe.loss};
  double numbers[] = {recipe.repetitions, recipe.threshold, recipe.stepmax};
  SEXP list = PROTECT(list_of_numbers(fields, 5, numbers));
  SET_VECTOR_ELT(list, 4, copy_doubles(recipe.hidden, sizeof recipe.hidden / sizeof(double)));
  for (int i = 0; i < 4; i++) SET_VECTOR_ELT(list, i, Rf_mkString(names[i]));
  UNPROTECT(1);
  return list;
}

/* Rows, sizes and folds count from 1. */
static SEXP list_result(nn_search_result result, size_t rows) {
  const char *fields[] = {"table",       "measure", "fold",    "best", "constant.loss",
                          "linear.loss", "folds",   "outlier", ""};
  double numbers[] = {(double)result.best + 1, result.constant_loss, result.linear_loss,
                      (double)result.fold_count, 0};
  SEXP list = PROTECT(list_of_numbers(fields, 3, numbers));
  SET_VECTOR_ELT(
      list, 7,
      copy_doubles((double[]){(double)result.outlier.column + 1, result.outlier.value}, 2));
  SEXP table = SET_VECTOR_ELT(list, 0, Rf_allocMatrix(REALSXP, 4, (int)result.candidate_count));
  double *cell = REAL(table);
  for (size_t i = 0; i < result.candidate_count; i++) {
    nn_candidate candidate = result.candidates[i];
    *cell++ = (double)candidate.layout + 1, *cell++ = candidate.decay;
    *cell++ = candidate.loss, *cell++ = candidate.standard_error;
  }
  SET_VECTOR_ELT(list, 1, Rf_mkString(result.measure));
  int *fold = INTEGER(SET_VECTOR_ELT(list, 2, Rf_allocVector(INTSXP, (R_xlen_t)rows)));
  for (size_t i = 0; i < rows; i++)
    fold[i] = result.fold_of_row[i] < 0 ? NA_INTEGER : result.fold_of_row[i] + 1;
  UNPROTECT(1);
  return list;
}

/* The plan's first size is the trainer's own. Its `fold` counts from 0. */
SEXP trainer_search(SEXP handle, SEXP plan, SEXP threads) {
  trainer *self = unwrap(handle);
  SEXP sizes = list_element(plan, "sizes"), decays = list_element(plan, "decays");
  SEXP fold = list_element(plan, "fold");
  if (self->search || (!Rf_isNull(fold) && (size_t)Rf_xlength(fold) != self->problem.rows))
    Rf_error("The search's plan does not fit the trainer.");
  for (R_xlen_t i = 1; i < Rf_xlength(sizes); i++) add_layout(self, VECTOR_ELT(sizes, i));
  nn_search_plan search = {.layouts = (const nn_layout *const *)self->layouts,
                           .layout_count = self->layout_count,
                           .decays = doubles_or_null(decays),
                           .decay_count = (size_t)Rf_xlength(decays),
                           .fold_of_row = Rf_isNull(fold) ? NULL : INTEGER_RO(fold),
                           .fold_count = Rf_asReal(list_element(plan, "folds")),
                           .seed = Rf_asReal(list_element(plan, "seed"))};
  nn_message message;
  nn_status status = nn_search_create(&self->problem, &self->settings, &search,
                                      thread_number(threads), &self->search, &message);
  raise_failure(status, &message, self->jump);
  return list_result(nn_search_result_of(self->search), self->problem.rows);
}

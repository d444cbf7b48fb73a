/* Applies a list of weight matrices to new data. */
#include "r_glue.h"

/* Checks that each layer takes what the one before gives. Returns the number of weights. */
static size_t read_units(SEXP weights, double *units) {
  size_t count = 0;
  for (R_xlen_t i = 0; i < Rf_xlength(weights); i++) {
    SEXP layer = VECTOR_ELT(weights, i);
    if (!Rf_isMatrix(layer) || !Rf_isNumeric(layer) || Rf_xlength(layer) == 0 ||
        (i > 0 && Rf_nrows(layer) != units[i - 1] + 1))
      Rf_errorcall(R_NilValue, "Layer %.0f of the fit's 'weights' is not a matrix that fits.",
                   (double)i + 1);
    units[i] = Rf_ncols(layer);
    count += (size_t)Rf_xlength(layer);
  }
  return count;
}

/* A fit reports its excluded weights as NA. They count as 0. */
static const double *flatten(SEXP weights, size_t count) {
  double *flat = (double *)R_alloc(count, sizeof *flat), *next = flat;
  for (R_xlen_t i = 0; i < Rf_xlength(weights); i++) {
    SEXP layer = PROTECT(Rf_coerceVector(VECTOR_ELT(weights, i), REALSXP));
    const double *values = REAL_RO(layer);
    for (R_xlen_t j = 0, length = Rf_xlength(layer); j < length; j++)
      *next++ = ISNAN(values[j]) && R_IsNA(values[j]) ? 0 : values[j];
    UNPROTECT(1);
  }
  return flat;
}

/* `inputs` is a double matrix or a list of double vectors. Gives a list of each layer's outputs, or
 * the last layer's alone. */
SEXP predict_layers(SEXP weights, SEXP inputs, SEXP functions, SEXP all_layers, SEXP findings) {
  size_t depth = (size_t)Rf_xlength(weights);
  if (TYPEOF(weights) != VECSXP || depth == 0)
    Rf_errorcall(R_NilValue, "The fit's 'weights' must hold a list of matrices a repetition.");
  double *units = (double *)R_alloc(depth, sizeof *units);
  const double *flat = flatten(weights, read_units(weights, units));
  size_t columns = (size_t)Rf_nrows(VECTOR_ELT(weights, 0)) - 1;
  int rows = Rf_nrows(TYPEOF(inputs) == VECSXP ? VECTOR_ELT(inputs, 0) : inputs);

  SEXP jump = PROTECT(R_MakeUnwindCont());
  r_closures closures;
  nn_problem problem = {.rows = (size_t)rows};
  const double **pointers = (const double **)R_alloc(columns, sizeof *pointers);
  problem.inputs = view_table(inputs, problem.rows, columns, pointers);
  lend_host(&problem, &closures, functions, findings, jump);
  if (Rf_asLogical(list_element(functions, "in_neuralnet")) == FALSE)
    problem.arithmetic = (nn_arithmetic){0};

  bool all = Rf_asLogical(all_layers) == TRUE;
  SEXP outputs = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)depth));
  double **layers = (double **)R_alloc(depth, sizeof *layers);
  for (size_t i = 0; i < depth; i++) {
    layers[i] = NULL;
    if (!all && i + 1 < depth) continue;
    SEXP layer = Rf_allocMatrix(REALSXP, rows, (int)units[i]);
    layers[i] = REAL(SET_VECTOR_ELT(outputs, (R_xlen_t)i, layer));
  }

  /* Nothing can raise between here and the layout's release. */
  nn_layout *layout = NULL;
  nn_message message;
  nn_status status =
      nn_layout_create(columns, units, depth - 1, (size_t)units[depth - 1], 1, &layout, &message);
  problem.layout = layout;
  if (status == NN_OK && rows > 0) status = nn_predict(&problem, flat, layers, &message);
  nn_layout_free(layout);
  raise_failure(status, &message, jump);
  UNPROTECT(2);
  return all ? outputs : VECTOR_ELT(outputs, (R_xlen_t)depth - 1);
}

/* A double matrix that R's compute_deferred() fills when it is first read. It is an ALTREP object:
 * data1 is a list of the recipe, the length and whether to save the recipe; data2 is the values. */
#include "r_glue.h"

#include <R_ext/Altrep.h>

enum { RECIPE, LENGTH_OF_VALUES, SAVES_RECIPE, STATE_SIZE };

static R_altrep_class_t deferred_class;

static SEXP part(SEXP matrix, R_xlen_t index) { return VECTOR_ELT(R_altrep_data1(matrix), index); }
static bool is_computed(SEXP matrix) { return !Rf_isNull(R_altrep_data2(matrix)); }
static R_xlen_t length_of(SEXP matrix) {
  return (R_xlen_t)REAL_ELT(part(matrix, LENGTH_OF_VALUES), 0);
}

static void *values_of(SEXP matrix, Rboolean writable) {
  (void)writable;
  if (!is_computed(matrix)) {
    SEXP package = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("neuralnetc"))));
    SEXP call = PROTECT(Rf_lang2(Rf_install("compute_deferred"), part(matrix, RECIPE)));
    SEXP values = PROTECT(Rf_eval(call, package));
    if (TYPEOF(values) != REALSXP || Rf_xlength(values) != length_of(matrix))
      Rf_errorcall(R_NilValue, "The fit's 'generalized.weights' are damaged.");
    R_set_altrep_data2(matrix, values);
    UNPROTECT(4);
  }
  return REAL(R_altrep_data2(matrix));
}

static const void *values_if_computed(SEXP matrix) {
  return is_computed(matrix) ? REAL(R_altrep_data2(matrix)) : NULL;
}

static double element_of(SEXP matrix, R_xlen_t index) {
  return ((const double *)values_of(matrix, FALSE))[index];
}

/* Computed values may have been written to since. Given NULL, R copies or saves the values. */
static SEXP duplicate_of(SEXP matrix, Rboolean deep) {
  (void)deep;
  if (is_computed(matrix)) return NULL;
  return R_new_altrep(deferred_class, R_altrep_data1(matrix), R_NilValue);
}

static SEXP state_to_save(SEXP matrix) {
  bool saves_recipe = !is_computed(matrix) && Rf_asLogical(part(matrix, SAVES_RECIPE)) == TRUE;
  return saves_recipe ? R_altrep_data1(matrix) : NULL;
}

static SEXP from_saved_state(SEXP class, SEXP state) {
  (void)class;
  return R_new_altrep(deferred_class, state, R_NilValue);
}

SEXP deferred_matrix(SEXP recipe, SEXP dim, SEXP dimnames, SEXP saves_recipe) {
  SEXP state = PROTECT(Rf_allocVector(VECSXP, STATE_SIZE));
  SET_VECTOR_ELT(state, RECIPE, recipe);
  SET_VECTOR_ELT(state, LENGTH_OF_VALUES,
                 Rf_ScalarReal((double)INTEGER_ELT(dim, 0) * INTEGER_ELT(dim, 1)));
  SET_VECTOR_ELT(state, SAVES_RECIPE, saves_recipe);
  SEXP matrix = PROTECT(R_new_altrep(deferred_class, state, R_NilValue));
  Rf_setAttrib(matrix, R_DimSymbol, dim);
  Rf_setAttrib(matrix, R_DimNamesSymbol, dimnames);
  UNPROTECT(2);
  return matrix;
}

void register_deferred_class(DllInfo *library) {
  deferred_class = R_make_altreal_class("deferred_matrix", "neuralnetc", library);
  R_set_altrep_Length_method(deferred_class, length_of);
  R_set_altrep_Duplicate_method(deferred_class, duplicate_of);
  R_set_altrep_Serialized_state_method(deferred_class, state_to_save);
  R_set_altrep_Unserialize_method(deferred_class, from_saved_state);
  R_set_altvec_Dataptr_method(deferred_class, values_of);
  R_set_altvec_Dataptr_or_null_method(deferred_class, values_if_computed);
  R_set_altreal_Elt_method(deferred_class, element_of);
}

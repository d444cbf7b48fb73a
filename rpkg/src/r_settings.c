/* Passes settings to the core, and lists what it offers. */
#include "r_glue.h"

static void init_settings(nn_settings *settings, const char *algorithm) {
  nn_message message;
  raise_failure(nn_settings_init(settings, algorithm, &message), &message, R_NilValue);
}

static void read_control(SEXP control, nn_settings *settings) {
  nn_message message;
  SEXP names = PROTECT(Rf_getAttrib(control, R_NamesSymbol));
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++) {
    SEXP value = VECTOR_ELT(control, i);
    const char *choice = Rf_isString(value) ? Rf_translateChar(STRING_ELT(value, 0)) : NULL;
    nn_status status = nn_settings_set(settings, Rf_translateChar(STRING_ELT(names, i)),
                                       choice ? 0 : Rf_asReal(value), choice, &message);
    raise_failure(status, &message, R_NilValue);
  }
  UNPROTECT(1);
}

/* Besides `algorithm` and `control`, the list has numeric arguments under their own names. */
void read_settings(SEXP list, nn_settings *settings) {
  init_settings(settings, list_string(list, "algorithm"));
  read_control(list_element(list, "control"), settings);
  nn_message message;
  SEXP names = PROTECT(Rf_getAttrib(list, R_NamesSymbol));
  for (R_xlen_t i = 0; i < Rf_xlength(names); i++) {
    SEXP value = VECTOR_ELT(list, i);
    if (TYPEOF(value) != REALSXP) continue;
    nn_status status = nn_settings_argument(settings, CHAR(STRING_ELT(names, i)), REAL_RO(value),
                                            (size_t)Rf_xlength(value), &message);
    raise_failure(status, &message, R_NilValue);
  }
  UNPROTECT(1);
  raise_failure(nn_settings_check(settings, &message), &message, R_NilValue);
}

static SEXP list_names(const char *(*name_of)(size_t)) {
  size_t count = 0;
  while (name_of(count)) count++;
  SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));
  for (size_t i = 0; i < count; i++) SET_STRING_ELT(names, (R_xlen_t)i, Rf_mkChar(name_of(i)));
  UNPROTECT(1);
  return names;
}

SEXP core_names(void) {
  const char *fields[] = {"algorithms", "kernels", "outcomes", "causes", "activations", ""};
  SEXP names = PROTECT(Rf_mkNamed(VECSXP, fields));
  SET_VECTOR_ELT(names, 0, list_names(nn_algorithm_name));
  SET_VECTOR_ELT(names, 1, list_names(nn_kernel_name));
  SET_VECTOR_ELT(names, 2, list_names(nn_outcome_name));
  SET_VECTOR_ELT(names, 3, list_names(nn_cause_name));
  SET_VECTOR_ELT(names, 4, list_names(nn_activation_name));
  UNPROTECT(1);
  return names;
}

/* `outcome` counts from 0. */
SEXP describe_outcome(SEXP outcome) {
  const nn_outcome_traits *traits = nn_outcome_traits_of((size_t)Rf_asInteger(outcome));
  if (!traits) Rf_errorcall(R_NilValue, "A run has an unknown outcome.");
  const char *fields[] = {"converged", "usable", "resumable", ""};
  bool flags[] = {traits->converged, traits->usable, traits->resumable};
  SEXP description = PROTECT(Rf_mkNamed(VECSXP, fields));
  for (int i = 0; i < 3; i++) SET_VECTOR_ELT(description, i, Rf_ScalarLogical(flags[i]));
  UNPROTECT(1);
  return description;
}

static SEXP describe_option(const nn_option *option) {
  const char *fields[] = {"name", "help", "initial", "choices", ""};
  SEXP description = PROTECT(Rf_mkNamed(VECSXP, fields));
  SET_VECTOR_ELT(description, 0, Rf_mkString(option->name));
  SET_VECTOR_ELT(description, 1, Rf_mkString(option->help));
  SET_VECTOR_ELT(description, 2, Rf_ScalarReal(option->initial));
  R_xlen_t count = 0;
  while (option->choices[count]) count++;
  SEXP choices = SET_VECTOR_ELT(description, 3, Rf_allocVector(STRSXP, count));
  for (R_xlen_t i = 0; i < count; i++) SET_STRING_ELT(choices, i, Rf_mkChar(option->choices[i]));
  UNPROTECT(1);
  return description;
}

SEXP algorithm_options(SEXP algorithm) {
  nn_settings settings;
  init_settings(&settings, CHAR(STRING_ELT(algorithm, 0)));
  size_t count = 0;
  while (nn_settings_option(&settings, count)) count++;
  SEXP options = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)count));
  for (size_t i = 0; i < count; i++)
    SET_VECTOR_ELT(options, (R_xlen_t)i, describe_option(nn_settings_option(&settings, i)));
  UNPROTECT(1);
  return options;
}

SEXP default_threads(void) { return Rf_ScalarReal((double)nn_default_threads()); }

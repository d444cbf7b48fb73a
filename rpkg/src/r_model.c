/* What the core says a model means: its weights' names, and its outputs as classes. */
#include <string.h>

#include "r_glue.h"

/* As paste() does, it keeps the bytes of text unless some of it declares an encoding. */
static cetype_t shared_encoding(SEXP labels) {
  for (R_xlen_t i = 0; i < Rf_xlength(labels); i++)
    if (Rf_getCharCE(STRING_ELT(labels, i)) != CE_NATIVE) return CE_UTF8;
  return CE_NATIVE;
}

static size_t write_names(SEXP sizes, const char **labels, SEXP part, char *text, size_t size) {
  const double *units = REAL_RO(sizes);
  size_t inputs = (size_t)units[0], depth = (size_t)Rf_xlength(sizes) - 1;
  nn_layout *layout;
  nn_message message;
  nn_status status =
      nn_layout_create(inputs, units + 1, depth - 1, (size_t)units[depth], 1, &layout, &message);
  raise_failure(status, &message, R_NilValue);
  size = nn_weight_names(layout, labels, labels + inputs, (nn_name_part)Rf_asInteger(part), text,
                         size);
  nn_layout_free(layout);
  return size;
}

/* `labels` has the inputs', then the outputs'. `part` is an nn_name_part. */
SEXP name_weights(SEXP sizes, SEXP labels, SEXP part) {
  R_xlen_t count = Rf_xlength(labels), last = Rf_xlength(sizes) - 1;
  if (last < 1 || (double)count != REAL_ELT(sizes, 0) + REAL_ELT(sizes, last))
    Rf_errorcall(R_NilValue, "The fit's 'model.list' does not fit its 'weights'.");
  cetype_t encoding = shared_encoding(labels);
  const char **texts = (const char **)R_alloc((size_t)count, sizeof *texts);
  for (R_xlen_t i = 0; i < count; i++) {
    SEXP label = STRING_ELT(labels, i);
    texts[i] = encoding == CE_UTF8 ? Rf_translateCharUTF8(label) : CHAR(label);
  }
  size_t size = write_names(sizes, texts, part, NULL, 0);
  char *text = R_alloc(size, 1);
  write_names(sizes, texts, part, text, size);
  R_xlen_t total = 0;
  for (size_t i = 0; i < size; i++) total += text[i] == 0;
  SEXP names = PROTECT(Rf_allocVector(STRSXP, total));
  for (R_xlen_t i = 0; i < total; i++, text += strlen(text) + 1)
    SET_STRING_ELT(names, i, Rf_mkCharCE(text, encoding));
  UNPROTECT(1);
  return names;
}

SEXP class_shares(SEXP outputs) {
  int rows = Rf_nrows(outputs), columns = Rf_ncols(outputs);
  SEXP shares = PROTECT(Rf_allocMatrix(REALSXP, rows, columns < 2 ? 2 : columns));
  nn_class_shares(view_matrix(outputs), (size_t)rows, (size_t)columns, REAL(shares));
  UNPROTECT(1);
  return shares;
}

/* From 1, and NA for a row with a missing output. */
SEXP best_classes(SEXP outputs) {
  int rows = Rf_nrows(outputs);
  SEXP classes = PROTECT(Rf_allocVector(INTSXP, rows));
  int *best = INTEGER(classes);
  nn_best_classes(view_matrix(outputs), (size_t)rows, (size_t)Rf_ncols(outputs), best);
  for (int i = 0; i < rows; i++) best[i] = best[i] < 0 ? NA_INTEGER : best[i] + 1;
  UNPROTECT(1);
  return classes;
}

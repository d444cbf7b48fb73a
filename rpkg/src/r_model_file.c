/* Has the core check a model file, which gives NULL or what is wrong. */
#include <string.h>
#include <sys/stat.h>

#include "r_glue.h"

/* While its arrays are NULL, this only counts. */
typedef struct {
  uint8_t *kinds;
  double *numbers;
  char *texts;
  size_t value_count, number_count, text_size;
} sequences;

static void add_kind(sequences *s, nn_value_kind kind) {
  if (s->kinds) s->kinds[s->value_count] = (uint8_t)kind;
  s->value_count++;
}

static void add_number(sequences *s, double number) {
  if (s->numbers) s->numbers[s->number_count] = number;
  s->number_count++;
}

/* jsonlite's strings are UTF-8. */
static void add_text(sequences *s, SEXP string) {
  size_t size = (size_t)LENGTH(string) + 1;
  if (s->texts) memcpy(s->texts + s->text_size, CHAR(string), size);
  s->text_size += size;
}

static bool is_number(SEXP value) { return TYPEOF(value) == REALSXP || TYPEOF(value) == INTSXP; }

static void add_value(sequences *s, SEXP value);

static void add_list(sequences *s, SEXP list) {
  SEXP keys = PROTECT(Rf_getAttrib(list, R_NamesSymbol));
  R_xlen_t length = XLENGTH(list);
  bool is_object = keys != R_NilValue, are_numbers = !is_object && length > 0;
  for (R_xlen_t i = 0; i < length && are_numbers; i++) are_numbers = is_number(VECTOR_ELT(list, i));
  add_kind(s, is_object ? NN_OBJECT : are_numbers ? NN_NUMBERS : NN_LIST);
  add_number(s, (double)length);
  for (R_xlen_t i = 0; i < length; i++) {
    if (is_object) add_text(s, STRING_ELT(keys, i));
    if (are_numbers) {
      add_number(s, Rf_asReal(VECTOR_ELT(list, i)));
    } else {
      add_value(s, VECTOR_ELT(list, i));
    }
  }
  UNPROTECT(1);
}

static void add_value(sequences *s, SEXP value) {
  if (TYPEOF(value) == VECSXP) {
    add_list(s, value);
  } else if (TYPEOF(value) == STRSXP) {
    add_kind(s, NN_TEXT);
    add_text(s, STRING_ELT(value, 0));
  } else if (is_number(value)) {
    add_kind(s, NN_NUMBER);
    add_number(s, Rf_asReal(value));
  } else {
    add_kind(s, value == R_NilValue ? NN_NULL : Rf_asLogical(value) ? NN_TRUE : NN_FALSE);
  }
}

static SEXP verdict(nn_status status, const nn_message *message) {
  return status == NN_OK ? R_NilValue : Rf_ScalarString(Rf_mkCharCE(message->text, CE_UTF8));
}

SEXP model_text_damage(SEXP bytes) {
  nn_message message;
  return verdict(nn_model_text_check((const char *)RAW(bytes), (size_t)XLENGTH(bytes), &message),
                 &message);
}

SEXP model_damage(SEXP parsed) {
  sequences sizes = {0};
  add_value(&sizes, parsed);
  sequences s = {.kinds = (uint8_t *)R_alloc(sizes.value_count, 1),
                 .numbers = (double *)R_alloc(sizes.number_count + 1, sizeof(double)),
                 .texts = R_alloc(sizes.text_size + 1, 1)};
  add_value(&s, parsed);
  nn_document document = {s.kinds, s.value_count, s.numbers, s.number_count, s.texts, s.text_size};
  nn_message message;
  return verdict(nn_model_check(&document, &message), &message);
}

/* R cannot tell a file from a pipe or a device. */
SEXP is_regular_file(SEXP path) {
  struct stat status;
  const char *name = R_ExpandFileName(Rf_translateChar(STRING_ELT(path, 0)));
  return Rf_ScalarLogical(stat(name, &status) == 0 && S_ISREG(status.st_mode));
}

/* Lends R's arithmetic, interrupts and closures to the core, and keeps R's jumps from crossing it.
 */
#include <setjmp.h>
#include <string.h>

#include "r_glue.h"

#include <R_ext/BLAS.h>

static void leave_on_jump(void *landing, Rboolean jumping) {
  if (jumping) longjmp(*(jmp_buf *)landing, 1);
}

/* Returns false if `work` raised an error or was interrupted. `jump` then holds the cause. */
static bool without_jumping(SEXP (*work)(void *), void *data, SEXP jump) {
  jmp_buf landing;
  if (setjmp(landing)) return false;
  R_UnwindProtect(work, data, leave_on_jump, &landing, jump);
  return true;
}

void raise_failure(nn_status status, const nn_message *message, SEXP jump) {
  if (status == NN_STOPPED) R_ContinueUnwind(jump);
  if (status != NN_OK) Rf_errorcall(R_NilValue, "%s", message->text);
}

static SEXP check_interrupt(void *unused) {
  (void)unused;
  /* R looks at setTimeLimit()'s clock on only one check in six. */
  for (int i = 0; i < 6; i++) R_CheckUserInterrupt();
  return R_NilValue;
}

static bool poll_r(void *jump) { return without_jumping(check_interrupt, NULL, jump); }

typedef struct {
  const r_closure *closure;
  const double *argument, *targets; /* an activation has no targets */
  size_t rows, columns;
  double *values, *slopes; /* either may be NULL */
} closure_call;

static void copy_result(SEXP result, double *destination, size_t count) {
  if ((size_t)Rf_xlength(result) != count) Rf_error("A function's result has the wrong length.");
  memcpy(destination, REAL_RO(result), count * sizeof *destination);
}

static SEXP matrix_or_null(nn_operand m) {
  if (!m.values) return R_NilValue;
  SEXP matrix = Rf_allocMatrix(REALSXP, (int)m.rows, (int)m.columns);
  memcpy(REAL(matrix), m.values, m.rows * m.columns * sizeof *m.values);
  return matrix;
}

static SEXP call_closure(void *data) {
  const closure_call *call = data;
  size_t count = call->rows * call->columns;
  SEXP argument = PROTECT(matrix_or_null((nn_operand){call->argument, call->rows, call->columns}));
  SEXP targets = PROTECT(matrix_or_null((nn_operand){call->targets, call->rows, call->columns}));
  SEXP with_slopes = PROTECT(Rf_ScalarLogical(call->slopes != NULL));
  SEXP code = PROTECT(Rf_lang4(call->closure->function, argument, with_slopes, targets));
  SEXP results = PROTECT(Rf_eval(code, R_BaseEnv));
  if (call->values) copy_result(VECTOR_ELT(results, 0), call->values, count);
  if (call->slopes) copy_result(VECTOR_ELT(results, 1), call->slopes, count);
  UNPROTECT(5);
  return R_NilValue;
}

static bool apply_activation(void *context, double *values, double *slopes, size_t rows,
                             size_t columns) {
  closure_call call = {context, values, NULL, rows, columns, values, slopes};
  return without_jumping(call_closure, &call, call.closure->jump);
}

static bool apply_loss(void *context, const double *outputs, const double *targets, double *terms,
                       double *slopes, size_t rows, size_t columns) {
  closure_call call = {context, outputs, targets, rows, columns, terms, slopes};
  return without_jumping(call_closure, &call, call.closure->jump);
}

/* A function is a built-in one's name, or a closure. */
static size_t read_function(SEXP function, const char *(*name_of)(size_t), size_t custom,
                            r_closure *closure, SEXP jump) {
  if (Rf_isFunction(function)) {
    *closure = (r_closure){function, jump};
    return custom;
  }
  const char *name = CHAR(STRING_ELT(function, 0));
  for (size_t kind = 0; name_of(kind); kind++)
    if (strcmp(name, name_of(kind)) == 0) return kind;
  Rf_errorcall(R_NilValue, "There is no built-in function \"%s\".", name);
}

static nn_activation read_activation(SEXP function, r_closure *closure, SEXP jump) {
  size_t kind = read_function(function, nn_activation_name, NN_CUSTOM, closure, jump);
  return (nn_activation){(nn_activation_kind)kind, apply_activation, closure};
}

static nn_matprod current_matprod(void) {
  const char *name = CHAR(Rf_asChar(Rf_GetOption1(Rf_install("matprod"))));
  if (strcmp(name, "internal") == 0) return NN_MATPROD_INTERNAL;
  if (strcmp(name, "blas") == 0) return NN_MATPROD_BLAS;
  if (strcmp(name, "default.simd") == 0) return NN_MATPROD_DEFAULT_SIMD;
  return NN_MATPROD_DEFAULT;
}

typedef struct {
  const char *function;
  nn_operand x, y;
  double *out;
  size_t count;
} question;

static SEXP answer(void *data) {
  const question *q = data;
  SEXP x = PROTECT(matrix_or_null(q->x)), y = PROTECT(matrix_or_null(q->y));
  SEXP name = Rf_install(q->function);
  SEXP code = PROTECT(q->y.values ? Rf_lang3(name, x, y) : Rf_lang2(name, x));
  copy_result(PROTECT(Rf_eval(code, R_BaseEnv)), q->out, q->count);
  UNPROTECT(4);
  return R_NilValue;
}

static bool ask_r(void *jump, const char *function, nn_operand x, nn_operand y, double *out,
                  size_t count) {
  return without_jumping(answer, &(question){function, x, y, out, count}, jump);
}

static nn_arithmetic unprobed_arithmetic(SEXP jump) {
  return (nn_arithmetic){.matprod = current_matprod(),
                         .dgemm = (nn_dgemm)F77_NAME(dgemm),
                         .dgemv = (nn_dgemv)F77_NAME(dgemv),
                         .ask = ask_r,
                         .context = jump};
}

/* Gives a flag for each finding, under its name, with their meanings as an attribute. */
SEXP probe_host(void) {
  SEXP jump = PROTECT(R_MakeUnwindCont());
  nn_arithmetic arithmetic = unprobed_arithmetic(jump);
  nn_message message;
  raise_failure(nn_probe_host(&arithmetic, &message), &message, jump);
  SEXP found = PROTECT(Rf_allocVector(LGLSXP, NN_FINDING_COUNT));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, NN_FINDING_COUNT));
  SEXP meanings = PROTECT(Rf_allocVector(STRSXP, NN_FINDING_COUNT));
  for (int i = 0; i < NN_FINDING_COUNT; i++) {
    const nn_finding_traits *traits = nn_finding_traits_of((size_t)i);
    LOGICAL(found)[i] = arithmetic.found[i];
    SET_STRING_ELT(names, i, Rf_mkChar(traits->name));
    SET_STRING_ELT(meanings, i, Rf_mkChar(traits->meaning));
  }
  Rf_setAttrib(found, R_NamesSymbol, names);
  Rf_setAttrib(found, Rf_install("meanings"), meanings);
  UNPROTECT(4);
  return found;
}

void lend_host(nn_problem *problem, r_closures *closures, SEXP functions, SEXP findings,
               SEXP jump) {
  if (Rf_xlength(findings) != NN_FINDING_COUNT) Rf_error("The host's findings are incomplete.");
  problem->hidden = read_activation(list_element(functions, "hidden"), &closures->hidden, jump);
  problem->output = read_activation(list_element(functions, "output"), &closures->output, jump);
  problem->arithmetic = unprobed_arithmetic(jump);
  for (int i = 0; i < NN_FINDING_COUNT; i++) problem->arithmetic.found[i] = LOGICAL_RO(findings)[i];
  problem->poll = poll_r;
  problem->poll_context = jump;
}

void lend_loss(nn_problem *problem, r_closures *closures, SEXP loss, SEXP jump) {
  size_t kind = read_function(loss, nn_loss_name, NN_CUSTOM_LOSS, &closures->loss, jump);
  problem->loss = (nn_loss){(nn_loss_kind)kind, apply_loss, &closures->loss};
}

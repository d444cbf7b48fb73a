/* Lends R's BLAS, interrupts and closures to the core, and keeps R's jumps from crossing it. */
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

static SEXP matrix_or_null(const closure_call *call, const double *values) {
  if (!values) return R_NilValue;
  SEXP matrix = Rf_allocMatrix(REALSXP, (int)call->rows, (int)call->columns);
  memcpy(REAL(matrix), values, call->rows * call->columns * sizeof *values);
  return matrix;
}

static SEXP call_closure(void *data) {
  const closure_call *call = data;
  size_t count = call->rows * call->columns;
  SEXP argument = PROTECT(matrix_or_null(call, call->argument));
  SEXP targets = PROTECT(matrix_or_null(call, call->targets));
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

void lend_host(nn_problem *problem, r_closures *closures, SEXP functions, SEXP exp_is_linear,
               SEXP jump) {
  problem->hidden = read_activation(list_element(functions, "hidden"), &closures->hidden, jump);
  problem->output = read_activation(list_element(functions, "output"), &closures->output, jump);
  problem->arithmetic = (nn_arithmetic){.matprod = current_matprod(),
                                        .dgemm = (nn_dgemm)F77_NAME(dgemm),
                                        .dgemv = (nn_dgemv)F77_NAME(dgemv),
                                        .exp_is_linear_near_zero = Rf_asLogical(exp_is_linear)};
  problem->poll = poll_r;
  problem->poll_context = jump;
}

void lend_loss(nn_problem *problem, r_closures *closures, SEXP loss, SEXP jump) {
  size_t kind = read_function(loss, nn_loss_name, NN_CUSTOM_LOSS, &closures->loss, jump);
  problem->loss = (nn_loss){(nn_loss_kind)kind, apply_loss, &closures->loss};
}

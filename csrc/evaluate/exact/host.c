#include "host.h"

typedef struct {
  const nn_algebra *algebra;
  const char *function;
  nn_operand x, y;
  double *out;
  size_t count;
  bool answered;
} question;

/* A front keeps one reason for a stop, so other threads' questions go unasked after it. */
static void ask(void *argument) {
  question *q = argument;
  const nn_arithmetic *host = &q->algebra->arithmetic;
  nn_cancel_token *token = q->algebra->pacer ? q->algebra->pacer->token : NULL;
  if (token && atomic_load(&token->stopped)) return;
  q->answered = host->ask(host->context, q->function, q->x, q->y, q->out, q->count);
  if (token && !q->answered) atomic_store(&token->stopped, true);
}

bool nn_ask_host(const nn_algebra *algebra, const char *function, nn_operand x, nn_operand y,
                 double *out, size_t count) {
  question q = {algebra, function, x, y, out, count, false};
  algebra->pacer ? nn_on_calling_thread(algebra->pacer, ask, &q) : ask(&q);
  return q.answered;
}

static bool ask_for_each(const nn_algebra *algebra, const char *function, double *values,
                         size_t count) {
  nn_operand x = {values, count, 1};
  return nn_ask_host(algebra, function, x, (nn_operand){0}, values, count);
}

bool nn_host_logistic(const nn_algebra *algebra, double *values, size_t count) {
  const bool *found = algebra->arithmetic.found;
  if (!found[NN_OWN_EXP] && !nn_libm_findings()[NN_UNUSUAL_EXP]) {
    algebra->kernel->logistic(values, count, found[NN_LINEAR_EXP]);
    return true;
  }
  for (size_t i = 0; i < count; i++) values[i] = -values[i];
  if (found[NN_OWN_EXP]) {
    if (!ask_for_each(algebra, "exp", values, count)) return false;
  } else {
    for (size_t i = 0; i < count; i++) values[i] = nn_exp(values[i], found[NN_LINEAR_EXP]);
  }
  for (size_t i = 0; i < count; i++) values[i] = 1 / (1 + values[i]);
  return true;
}

bool nn_host_tanh(const nn_algebra *algebra, double *values, size_t count) {
  if (algebra->arithmetic.found[NN_OWN_TANH]) return ask_for_each(algebra, "tanh", values, count);
  for (size_t i = 0; i < count; i++) values[i] = tanh(values[i]);
  return true;
}

bool nn_host_log(const nn_algebra *algebra, double *values, size_t count) {
  if (algebra->arithmetic.found[NN_OWN_LOG]) return ask_for_each(algebra, "log", values, count);
  for (size_t i = 0; i < count; i++) values[i] = log(values[i]);
  return true;
}

/* Loading a library can change this at any time, so it is never kept. */
bool nn_rounds_as_ieee(void) {
  volatile double smallest_normal = DBL_MIN, half = smallest_normal / 2, tiny = 0x1p-60;
  return half + half == smallest_normal && 1 + tiny == 1 - tiny;
}

static bool is_rough(const nn_problem *problem, nn_activation_kind kind) {
  if (kind != NN_LOGISTIC && kind != NN_TANH) return false;
  const bool *found = problem->arithmetic.ask ? problem->arithmetic.found : nn_libm_findings();
  return found[kind == NN_TANH ? NN_ROUGH_TANH : NN_ROUGH_EXP];
}

bool nn_bound_holds(const nn_problem *problem) {
  return nn_rounds_as_ieee() && !is_rough(problem, problem->hidden.kind) &&
         !is_rough(problem, problem->output.kind);
}

nn_status nn_check_build(nn_message *message) {
  /* The square is 1 + 2^-29 + 2^-60, whose last term only a fused sum keeps. */
  const double left[] = {-1, 1 + 0x1p-30}, right[] = {1 + 0x1p-29, 1 + 0x1p-30};
  double sum;
  nn_kernel_named("auto")->product(left, 1, (nn_view){right, 2, 1, 1, 2}, &sum, 1);
  if (sum != 0x1p-60) return NN_OK;
  return nn_fail(message, NN_INVALID,
                 "This build fuses multiplications with additions, so its results would not be "
                 "neuralnet's. Reinstall it with -ffp-contract=off as the compiler's last flag.");
}

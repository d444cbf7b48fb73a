/* Tries each thing that the bytes or the bound assume, on the linked C library and on the host. */
#include "host.h"

#include <pthread.h>

enum { POINTS = 2048, SPARE = 64 /* the room that a kernel needs past an array */ };
static const double U = 0x1p-53;

static const nn_finding_traits traits[] = {
    [NN_LINEAR_EXP] = {"linear_exp", "exp(x) is 1 + x near 0, as from R 4.6. We follow it."},
    [NN_OWN_EXP] = {"own_exp", "R's exp is not the one that we link. We call R's."},
    [NN_OWN_TANH] = {"own_tanh", "R's tanh is not the one that we link. We call R's."},
    [NN_OWN_LOG] = {"own_log", "R's log is not the one that we link. We call R's."},
    [NN_SHORT_SUMS] = {"short_sums", "sum() adds in double, not in long double. We follow it."},
    [NN_OWN_LOOPS] = {"own_loops",
                      "Matrix products that R keeps from the BLAS do not round as plain loops "
                      "do. We call R's."},
    [NN_OWN_PRODUCTS] = {"own_products",
                         "R's matrix products are not those of the BLAS that we link. We call "
                         "R's."},
    [NN_UNUSUAL_EXP] = {"unusual_exp",
                        "The C library's exp does not round as our vector code expects. We call "
                        "it for each value."},
    [NN_ROUGH_EXP] = {"rough_exp",
                      "exp is less accurate than the error bound assumes. Logistic networks take "
                      "the exact pass."},
    [NN_ROUGH_TANH] = {"rough_tanh",
                       "tanh is less accurate than the error bound assumes. Networks that use it "
                       "take the exact pass."},
    [NN_UNUSUAL_ROUNDING] = {"unusual_rounding",
                             "Subnormal numbers are flushed to 0, or rounding is not to nearest. "
                             "Fits take the exact pass."}};
_Static_assert(NN_COUNT(traits) == NN_FINDING_COUNT, "each finding has its row");

const nn_finding_traits *nn_finding_traits_of(size_t finding) {
  return finding < NN_COUNT(traits) ? &traits[finding] : NULL;
}

/* ---- Points ---- */

/* Of either sign. Most are where units work; the rest reach to saturation and to 0. */
static void fill_arguments(double *x) {
  static const double scales[] = {1, 4, 22, 22, 40, 700, 0x1p-8, 0x1p-25};
  uint64_t random = 1;
  for (size_t i = 0; i < POINTS; i++) x[i] = nn_next_random(&random) * scales[i % NN_COUNT(scales)];
}

static bool same(const double *a, const double *b, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (memcmp(a + i, b + i, sizeof *a) != 0 && !(isnan(a[i]) && isnan(b[i]))) return false;
  }
  return true;
}

/* ---- What the bound assumes ---- */

/* Within 4 u, and owing nothing to the library on trial. The two constants sum to log(2). */
static double series_exp(double x) {
  double power = floor(x * 0x1.71547652b82fep+0 + 0.5), sum = 1;
  double r = (x - power * 0x1.62e42fefap-1) - power * 0x1.cf79abc9e3b3ap-40;
  for (int term = 14; term > 0; term--) sum = 1 + sum * (r / term);
  return ldexp(sum, (int)power);
}

static bool exp_is_rough(const double *x, const double *found) {
  for (size_t i = 0; i < POINTS; i++) {
    if (!(fabs(found[i] / series_exp(x[i]) - 1) <= 90 * U)) return true;
  }
  return false;
}

static bool tanh_is_rough(const double *x, const double *found) {
  for (size_t i = 0; i < POINTS; i++) {
    double q = 2 / (1 + series_exp(2 * nn_min(fabs(x[i]), 40))),
           a = x[i] < 0 ? -found[i] : found[i];
    double leeway = fabs(x[i]) < 1 ? 24 * U : 90 * U * q;
    if (!(1 - (q + leeway) <= a && a <= 1 - (q - leeway))) return true;
  }
  return false;
}

/* ---- The linked library ---- */

static bool libm_found[NN_FINDING_COUNT];

static void probe_libm(void) {
  static double x[POINTS], found[POINTS], logistic[POINTS + SPARE];
  fill_arguments(x);
  for (size_t i = 0; i < POINTS; i++) found[i] = tanh(x[i]);
  libm_found[NN_ROUGH_TANH] = tanh_is_rough(x, found);
  for (size_t i = 0; i < POINTS; i++) found[i] = exp(x[i]);
  libm_found[NN_ROUGH_EXP] = exp_is_rough(x, found);
  for (size_t i = 0; i < POINTS; i++) logistic[i] = -x[i], found[i] = 1 / (1 + found[i]);
  nn_kernel_named("auto")->logistic(logistic, POINTS, false);
  libm_found[NN_UNUSUAL_EXP] = !same(logistic, found, POINTS);
}

const bool *nn_libm_findings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, probe_libm);
  return libm_found;
}

/* ---- The host ---- */

typedef struct {
  nn_algebra algebra; /* has no findings, so its products are the ones on trial */
  bool *found;
  double *x, *y, *theirs, *ours;
} trial;

static bool ask_about_x(const trial *t, const char *function, size_t points, size_t answers) {
  nn_operand x = {t->x, points, 1};
  return nn_ask_host(&t->algebra, function, x, (nn_operand){0}, t->theirs, answers);
}

static bool agrees_with(const trial *t, double (*function)(double)) {
  for (size_t i = 0; i < POINTS; i++) t->ours[i] = function(t->x[i]);
  return same(t->ours, t->theirs, POINTS);
}

static double linear_near_zero(double x) { return nn_exp(x, true); }

static bool probe_functions(const trial *t) {
  bool *found = t->found;
  fill_arguments(t->x);
  if (!ask_about_x(t, "tanh", POINTS, POINTS)) return false;
  found[NN_OWN_TANH] = !agrees_with(t, tanh);
  if (found[NN_OWN_TANH]) found[NN_ROUGH_TANH] = tanh_is_rough(t->x, t->theirs);

  t->x[0] = 0x1p-26 - 0.75 * DBL_EPSILON; /* the true exponential rounds above 1 + x */
  if (!ask_about_x(t, "exp", POINTS, POINTS)) return false;
  if (!agrees_with(t, exp)) {
    found[agrees_with(t, linear_near_zero) ? NN_LINEAR_EXP : NN_OWN_EXP] = true;
    found[NN_ROUGH_EXP] = exp_is_rough(t->x, t->theirs);
  }

  for (size_t i = 0; i < POINTS; i++) t->x[i] = 1 / (1 + t->ours[i]);
  if (!ask_about_x(t, "log", POINTS, POINTS)) return false;
  found[NN_OWN_LOG] = !agrees_with(t, log);

  t->x[0] = 1, t->x[1] = 0x1p-60, t->x[2] = -1;
  if (!ask_about_x(t, "sum", 3, 1)) return false;
  found[NN_SHORT_SUMS] = t->theirs[0] == 0;
  return true;
}

/* Tries the three products that give a rows x columns matrix of sums of `terms` terms. With
 * `has_nan`, R's default is to keep them from the BLAS. */
static bool probe_shape(const trial *t, size_t rows, size_t terms, size_t columns, bool has_nan,
                        uint64_t *random) {
  static const char *const functions[] = {"%*%", "crossprod", "tcrossprod"};
  bool by_loops = has_nan || t->algebra.arithmetic.matprod == NN_MATPROD_INTERNAL;
  for (size_t f = 0; f < NN_COUNT(functions); f++) {
    for (size_t i = 0; i < rows * terms; i++) t->x[i] = nn_next_random(random);
    for (size_t i = 0; i < terms * columns; i++) t->y[i] = nn_next_random(random);
    if (has_nan) (rows > 1 ? t->x : t->y)[0] = NAN;
    nn_matrix x = {t->x, f == 1 ? terms : rows, f == 1 ? rows : terms, false};
    nn_matrix y = {t->y, f == 2 ? columns : terms, f == 2 ? terms : columns, false};
    memset(t->ours, 0, rows * columns * sizeof *t->ours);
    if (f == 0) nn_product(&t->algebra, x, y, t->ours);
    if (f == 1) nn_crossprod(&t->algebra, x, y, t->ours);
    if (f == 2) nn_tcrossprod(&t->algebra, x, y, t->ours, rows);
    if (!nn_ask_host(&t->algebra, functions[f], nn_operand_of(x), nn_operand_of(y), t->theirs,
                     rows * columns)) {
      return false;
    }
    t->found[by_loops ? NN_OWN_LOOPS : NN_OWN_PRODUCTS] |=
        !same(t->ours, t->theirs, rows * columns);
  }
  return true;
}

/* Each routine of the BLAS; and sums both short and long, since a compiler that vectorises R's
 * loops may fuse only their last terms. */
static bool probe_products(const trial *t) {
  static const size_t shapes[][3] = {{13, 37, 1}, {1, 37, 13}, {9, 3, 7}, {6, 43, 5}};
  uint64_t random = 1;
  for (size_t i = 0; i < NN_COUNT(shapes); i++) {
    const size_t *shape = shapes[i];
    if (!probe_shape(t, shape[0], shape[1], shape[2], false, &random) ||
        !probe_shape(t, shape[0], shape[1], shape[2], true, &random)) {
      return false;
    }
  }
  return true;
}

nn_status nn_probe_host(nn_arithmetic *host, nn_message *message) {
  memset(host->found, 0, sizeof host->found);
  nn_arena arena = {0};
  trial t = {{.arithmetic = *host, .kernel = nn_kernel_named("auto")},
             host->found,
             nn_arena_matrix(&arena, POINTS, 1),
             nn_arena_matrix(&arena, POINTS, 1),
             nn_arena_matrix(&arena, POINTS, 1),
             nn_arena_matrix(&arena, POINTS, 1)};
  memcpy(host->found, nn_libm_findings(), sizeof host->found);
  host->found[NN_UNUSUAL_ROUNDING] = !nn_rounds_as_ieee();
  nn_status status = arena.failed ? nn_fail_for_memory(message) : NN_OK;
  if (status == NN_OK && !(probe_functions(&t) && probe_products(&t)))
    status = nn_fail_as_stopped(message);
  nn_arena_free(arena);
  return status;
}

#include "sandwich.h"

#include "information.h"
#include "inverse.h"

/* The Hessian comes from differences, which are good to about the reciprocal of this. */
static const double WORST_CONDITION = 1e10;

typedef struct {
  const nn_layout *layout;
  size_t n;
  size_t *place; /* of each free weight, among the free ones */
  double *hessian, *spread, *units;
} matrices;

static size_t weight_at(const nn_layout *layout, size_t l, size_t input, size_t unit) {
  return layout->first_weight[l] + input + unit * (layout->sizes[l] + 1);
}

static void add_penalty(const matrices *m, double decay) {
  for (size_t i = 0; i < m->layout->weight_count; i++) {
    if (!m->layout->unpenalised[i]) m->hessian[m->place[i] * (m->n + 1)] += decay;
  }
}

/* Softmax ignores a shift of all the outputs' weights from one input. No row's gradient has a part
 * in that direction, so any curvature there holds their mean still and changes nothing else. */
static void pin_softmax(const matrices *m) {
  const nn_layout *layout = m->layout;
  size_t last = layout->layer_count - 1, outputs = layout->sizes[last + 1];
  for (size_t input = 0; input <= layout->sizes[last]; input++) {
    size_t free_count = 0;
    double curvature = 0;
    for (; free_count < outputs; free_count++) {
      size_t weight = weight_at(layout, last, input, free_count);
      if (layout->fixed[weight]) break;
      curvature += m->hessian[m->place[weight] * (m->n + 1)] / (double)(outputs * outputs);
    }
    for (size_t j = 0; j < outputs && free_count == outputs; j++) {
      double *column = m->hessian + m->place[weight_at(layout, last, input, j)] * m->n;
      for (size_t k = 0; k < outputs; k++)
        column[m->place[weight_at(layout, last, input, k)]] += curvature;
    }
  }
}

/* Whether no row's error moves along `direction`. */
static bool is_flat(const matrices *m, const double *direction) {
  double along = 0, apart = 0;
  for (size_t j = 0; j < m->n; j++) {
    if (direction[j] == 0) continue;
    const double *column = m->spread + j * m->n;
    apart += direction[j] * direction[j] * column[j];
    for (size_t i = 0; i < m->n; i++) along += direction[i] * direction[j] * column[i];
  }
  return fabs(along) < 100 * DBL_EPSILON * apart;
}

/* A unit such as relu is the same with larger weights in and smaller weights out. Short of an exact
 * minimum, the Hessian does not show that. `direction` is room for n values. */
static bool has_scalable_unit(const matrices *m, const double *weights, double *direction) {
  const nn_layout *layout = m->layout;
  for (size_t l = 0; l + 1 < layout->layer_count; l++) {
    for (size_t unit = 0; unit < layout->sizes[l + 1]; unit++) {
      memset(direction, 0, m->n * sizeof *direction);
      for (size_t input = 0; input <= layout->sizes[l]; input++) {
        size_t weight = weight_at(layout, l, input, unit);
        if (!layout->fixed[weight]) direction[m->place[weight]] = weights[weight];
      }
      for (size_t next = 0; next < layout->sizes[l + 2]; next++) {
        size_t weight = weight_at(layout, l + 1, unit + 1, next);
        if (!layout->fixed[weight]) direction[m->place[weight]] = -weights[weight];
      }
      if (is_flat(m, direction)) return true;
    }
  }
  return false;
}

static void rescale(const matrices *m, double *matrix) {
  for (size_t j = 0; j < m->n; j++) {
    for (size_t i = 0; i < m->n; i++) matrix[i + j * m->n] *= m->units[i] * m->units[j];
  }
}

/* Leaves the covariance in `spread`. */
static nn_status combine(const matrices *m, double *product, double *optimism, nn_pacer *pacer,
                         nn_message *message) {
  const nn_kernel *kernel = nn_kernel_named("auto");
  size_t n = m->n;
  /* With a unit diagonal, the condition does not depend on the data's units. */
  for (size_t i = 0; i < n; i++) m->units[i] = 1 / sqrt(fabs(m->hessian[i + i * n]));
  rescale(m, m->hessian);
  double condition;
  nn_status status = nn_invert(kernel, m->hessian, n, &condition, pacer, message);
  if (status != NN_OK || !(condition < WORST_CONDITION)) return status;
  rescale(m, m->hessian);
  if (!nn_square_product(kernel, m->hessian, m->spread, n, product, pacer) ||
      !nn_square_product(kernel, product, m->hessian, n, m->spread, pacer)) {
    return nn_fail_as_stopped(message);
  }
  *optimism = 0;
  for (size_t i = 0; i < n; i++) *optimism += product[i + i * n];
  return NN_OK;
}

nn_status nn_sandwich(const nn_problem *problem, const double *targets, double decay,
                      const double *weights, double *covariance, double *optimism, nn_pacer *pacer,
                      nn_message *message) {
  const nn_layout *layout = problem->layout;
  size_t n = layout->free_count;
  nn_arena arena = {0};
  matrices m = {.layout = layout,
                .n = n,
                .place = nn_arena_take(&arena, layout->weight_count, sizeof(size_t)),
                .hessian = nn_arena_matrix(&arena, n, n),
                .spread = memset(covariance, 0, n * n * sizeof *covariance),
                .units = nn_arena_matrix(&arena, n, 1)};
  double *scratch = nn_arena_matrix(&arena, n, n);
  *optimism = NAN;
  nn_status status =
      arena.failed ? nn_fail_for_memory(message)
                   : nn_information(problem, targets, weights, m.hessian, m.spread, pacer, message);
  if (status == NN_OK) {
    for (size_t i = 1; i < layout->weight_count; i++)
      m.place[i] = m.place[i - 1] + !layout->fixed[i - 1];
    add_penalty(&m, decay);
    if (problem->output.kind == NN_SOFTMAX) pin_softmax(&m);
    if (decay > 0 || !has_scalable_unit(&m, weights, scratch))
      status = combine(&m, scratch, optimism, pacer, message);
  }
  nn_arena_free(arena);
  return status;
}

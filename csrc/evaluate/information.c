/* A weight into unit v acts on v's layer and the later ones only through v's sum. So for a unit u
 * there, H[(i, u), (j, v)] is the sum over the rows of input j times the derivative of g(i, u) in
 * v's bias. That takes two passes a unit, not two a weight, and symmetry gives the rest. */
#include "information.h"

#include "../support/table.h"

#include "row_gradients.h"

enum { CHUNK_ROWS = 128, CHUNK_COLUMNS = 512 };
static const double STEP = 1e-5;

/* A unit with free weights. Its part of a matrix is their columns, from the first's row down. */
typedef struct {
  size_t layer, index, bias;
  size_t free_count, height;
  size_t packed_at; /* where its part starts, while the parts lie end to end */
} unit;

typedef struct {
  nn_exact_pass pass;
  nn_pacer *pacer;
  unit *units;
  size_t unit_count;
  double *weights;
  nn_row_factors here, above, below;
  double *up_shares;          /* of each row's difference; twice as long, for scratch */
  double *gradients, *inputs; /* of a chunk */
} workspace;

static void list_units(workspace *work, const nn_layout *layout) {
  size_t height = layout->free_count, packed_at = 0, weight = 0;
  for (size_t l = 0; l < layout->layer_count; l++) {
    for (size_t j = 0; j < layout->sizes[l + 1]; j++) {
      unit v = {l, layout->first_unit[l] + j, weight, 0, height, packed_at};
      for (size_t i = 0; i <= layout->sizes[l]; i++) v.free_count += !layout->fixed[weight++];
      if (v.free_count) work->units[work->unit_count++] = v;
      packed_at += v.free_count * height;
      height -= v.free_count;
    }
  }
}

/* Differences are central, unless a row's deltas move far more on one side. That side has crossed
 * a kink, such as relu's, and the other alone is right. */
static void choose_sides(const workspace *work, size_t rows, size_t units) {
  double *ups = memset(work->up_shares, 0, 2 * rows * sizeof *ups), *downs = ups + rows;
  for (size_t at = 0; at < rows * units; at += rows) {
    const double *here = work->here.deltas + at;
    for (size_t i = 0; i < rows; i++) {
      ups[i] += fabs(work->above.deltas[at + i] - here[i]);
      downs[i] += fabs(here[i] - work->below.deltas[at + i]);
    }
  }
  for (size_t i = 0; i < rows; i++)
    ups[i] = ups[i] > 2 * downs[i] ? 0 : downs[i] > 2 * ups[i] ? 1 : 0.5;
}

/* Writes the derivatives over `above`. */
static void differentiate(const workspace *work, double *above, const double *here,
                          const double *below, double step) {
  const nn_forward *forward = &work->pass.forward;
  const double *up = work->up_shares, per_step = 1 / step;
  for (size_t j = 0, at = 0; j < forward->problem->layout->unit_count; j++) {
    for (size_t i = 0; i < forward->rows; i++, at++)
      above[at] =
          (up[i] * (above[at] - here[at]) + (1 - up[i]) * (here[at] - below[at])) * per_step;
  }
}

/* Leaves the factors' derivatives in v's bias in `above`. */
static bool move_bias(workspace *work, unit v, size_t first) {
  const nn_forward *forward = &work->pass.forward;
  double bias = work->weights[v.bias], step = STEP;
  if (nn_activation_of(forward->problem, v.layer)->kind == NN_LINEAR) { /* in the data's units */
    const double *values = work->here.values + v.index * forward->rows;
    step *= nn_max(nn_largest_magnitude(values, forward->rows), 1);
  }
  work->weights[v.bias] = bias + step;
  if (!nn_find_row_factors(&work->pass, work->weights, first, work->above, work->pacer))
    return false;
  work->weights[v.bias] = bias - step;
  if (!nn_find_row_factors(&work->pass, work->weights, first, work->below, work->pacer))
    return false;
  work->weights[v.bias] = bias;
  choose_sides(work, forward->rows, forward->problem->layout->unit_count);
  differentiate(work, work->above.values, work->here.values, work->below.values, step);
  differentiate(work, work->above.deltas, work->here.deltas, work->below.deltas, step);
  return true;
}

/* Adds t(columns) x own to v's part of `sums`. */
static bool add_part(const workspace *work, unit v, const double *columns, const double *own,
                     size_t rows, double *sums) {
  for (size_t j = 0; j < v.free_count; j += CHUNK_COLUMNS) {
    size_t width = nn_min_size(CHUNK_COLUMNS, v.free_count - j);
    work->pass.forward.algebra.kernel->add_crossproduct(columns, v.height, own + j * rows, width,
                                                        rows, sums + v.packed_at + j * v.height);
    if (!nn_pace(work->pacer, rows * v.height * width)) return false;
  }
  return true;
}

static bool add_to_spread(const workspace *work, double *spread) {
  const nn_exact_pass *pass = &work->pass;
  for (size_t row = 0; row < pass->forward.rows; row += CHUNK_ROWS) {
    nn_row_range range = {row, nn_min_size(CHUNK_ROWS, pass->forward.rows - row), 0};
    nn_row_gradients(pass, work->here, NULL, range, work->gradients);
    const double *own = work->gradients;
    for (const unit *v = work->units; v < work->units + work->unit_count; v++) {
      if (!add_part(work, *v, own, own, range.rows, spread)) return false;
      own += v->free_count * range.rows;
    }
  }
  return true;
}

static bool add_to_hessian(const workspace *work, unit v, double *hessian) {
  const nn_exact_pass *pass = &work->pass;
  const nn_layout *layout = pass->forward.problem->layout;
  for (size_t row = 0; row < pass->forward.rows; row += CHUNK_ROWS) {
    nn_row_range range = {row, nn_min_size(CHUNK_ROWS, pass->forward.rows - row), v.bias};
    nn_row_gradients(pass, work->here, &work->above, range, work->gradients);
    double *next = work->inputs;
    for (size_t i = 0; i <= layout->sizes[v.layer]; i++) {
      if (layout->fixed[v.bias + i]) continue;
      memcpy(next, nn_row_inputs(pass, work->here, v.layer, i) + row, range.rows * sizeof *next);
      next += range.rows;
    }
    if (!add_part(work, v, work->gradients, work->inputs, range.rows, hessian)) return false;
  }
  return true;
}

/* Moves the parts to their places, the last first, and mirrors the lower triangle. */
static void unpack(const workspace *work, double *matrix, size_t n) {
  for (size_t k = work->unit_count; k-- > 0;) {
    unit v = work->units[k];
    size_t corner = n - v.height;
    for (size_t j = v.free_count; j-- > 0;) {
      memmove(matrix + corner + (corner + j) * n, matrix + v.packed_at + j * v.height,
              v.height * sizeof *matrix);
    }
  }
  for (size_t j = 0; j < n; j++) {
    for (size_t i = j + 1; i < n; i++) matrix[j + i * n] = matrix[i + j * n];
  }
}

static bool add_up(workspace *work, double *hessian, double *spread) {
  const nn_forward *forward = &work->pass.forward;
  for (size_t first = 0; first < forward->problem->rows; first += forward->block_rows) {
    if (!nn_find_row_factors(&work->pass, work->weights, first, work->here, work->pacer))
      return false;
    if (!add_to_spread(work, spread)) return false;
    for (const unit *v = work->units; v < work->units + work->unit_count; v++) {
      if (!move_bias(work, *v, first) || !add_to_hessian(work, *v, hessian)) return false;
    }
  }
  unpack(work, hessian, forward->problem->layout->free_count);
  unpack(work, spread, forward->problem->layout->free_count);
  return true;
}

nn_status nn_information(const nn_problem *problem, const double *targets, const double *weights,
                         double *hessian, double *spread, nn_pacer *pacer, nn_message *message) {
  const nn_layout *layout = problem->layout;
  nn_arena arena = {0};
  workspace work = {.pacer = pacer,
                    .units = nn_arena_take(&arena, layout->unit_count, sizeof(unit)),
                    .weights = nn_arena_matrix(&arena, layout->weight_count, 1),
                    .gradients = nn_arena_matrix(&arena, CHUNK_ROWS, layout->free_count),
                    .inputs = nn_arena_matrix(&arena, CHUNK_ROWS, layout->free_count)};
  nn_algebra built_in = {.kernel = nn_kernel_named("auto")};
  nn_exact_init(&work.pass, problem, built_in, targets, &arena);
  work.up_shares = nn_arena_matrix(&arena, work.pass.forward.block_rows, 2);
  work.here = nn_row_factors_take(&work.pass, &arena);
  work.above = nn_row_factors_take(&work.pass, &arena);
  work.below = nn_row_factors_take(&work.pass, &arena);
  nn_status status = arena.failed ? nn_fail_for_memory(message) : NN_OK;
  if (status == NN_OK) {
    memcpy(work.weights, weights, layout->weight_count * sizeof *weights);
    list_units(&work, layout);
    if (!add_up(&work, hessian, spread)) status = nn_fail_as_stopped(message);
  }
  nn_arena_free(arena);
  return status;
}

#include "forward.h"

#include "../../model/problem.h"
#include "../../support/table.h"
#include "host.h"

/* Not a power of two, so that columns do not fall on the same cache sets. */
enum { BLOCK_ROWS = 480, MOST_CACHED_VALUES = 1 << 16 };

static size_t choose_block_rows(const nn_forward *forward) {
  const nn_problem *problem = forward->problem;
  size_t columns = problem->layout->sizes[0] + problem->layout->unit_count;
  bool whole = nn_problem_has_callback(problem) || !nn_algebra_is_built_in(&forward->algebra) ||
               problem->rows <= MOST_CACHED_VALUES / columns;
  return whole ? problem->rows : nn_min_size(BLOCK_ROWS, problem->rows);
}

void nn_forward_init(nn_forward *forward, const nn_problem *problem, nn_algebra algebra,
                     bool goes_back, nn_arena *arena) {
  const nn_layout *layout = problem->layout;
  *forward = (nn_forward){.problem = problem, .algebra = algebra};
  size_t rows = forward->block_rows = choose_block_rows(forward);
  forward->values = nn_arena_take(arena, layout->layer_count + 1, sizeof(double *));
  if (goes_back) forward->slopes = nn_arena_take(arena, layout->layer_count, sizeof(double *));
  for (size_t l = 0; l < layout->layer_count && !arena->failed; l++) {
    forward->values[l + 1] = nn_arena_matrix(arena, rows, layout->sizes[l + 1] + 1);
    if (goes_back && nn_activation_of(problem, l)->kind == NN_CUSTOM) {
      forward->slopes[l] = nn_arena_matrix(arena, rows, layout->sizes[l + 1]);
    }
  }
  if (goes_back && problem->output.kind == NN_SOFTMAX) {
    forward->log_outputs = nn_arena_matrix(arena, rows, nn_output_count(layout));
  }
  if (arena->failed) return;
  size_t columns = layout->sizes[0] + 1;
  bool shares = goes_back && nn_is_huge(layout, rows);
  forward->values[0] =
      nn_arena_matrix(arena, rows, shares ? nn_max_size(columns, layout->widest) : columns);
  if (goes_back)
    forward->scratch = shares ? forward->values[0] : nn_arena_matrix(arena, rows, layout->widest);
}

void nn_forward_set_matprod(nn_forward *forward, nn_matprod matprod) {
  forward->algebra.arithmetic.matprod = matprod;
  forward->block_rows = choose_block_rows(forward);
}

static void fill_ones(const nn_forward *forward, size_t l) {
  for (size_t row = 0; row < forward->rows; row++) forward->values[l][row] = 1;
}

void nn_forward_restore_inputs(nn_forward *forward) {
  const nn_problem *problem = forward->problem;
  const size_t rows = forward->rows, columns = problem->layout->sizes[0];
  if (forward->has_inputs && forward->scratch != forward->values[0]) return;
  fill_ones(forward, 0);
  nn_table_copy(problem->inputs, forward->first, rows, columns, forward->values[0] + rows, rows);
  if (forward->has_inputs) return;
  forward->has_inputs = true;
  forward->inputs_far_from_overflow =
      !nn_algebra_is_built_in(&forward->algebra) &&
      nn_is_far_from_overflow(&forward->algebra, forward->values[0], rows * (columns + 1));
}

static void move_to_block(nn_forward *forward, size_t first) {
  size_t rows = nn_min_size(forward->block_rows, forward->problem->rows - first);
  bool is_resized = rows != forward->rows;
  if (is_resized || first != forward->first) forward->has_inputs = false;
  forward->first = first;
  forward->rows = rows;
  for (size_t l = 1; l < forward->problem->layout->layer_count && is_resized; l++) {
    fill_ones(forward, l);
  }
}

/* False if stopped. */
static bool add_up(nn_forward *forward, size_t l, nn_matrix layer) {
  double *sums = nn_forward_outputs(forward, l);
  if (l == 0 && nn_algebra_is_built_in(&forward->algebra) &&
      nn_table_sparse_product(forward->problem->inputs, forward->first, forward->rows,
                              nn_operand_of(layer), sums)) {
    return true;
  }
  if (l == 0) nn_forward_restore_inputs(forward);
  return nn_product(&forward->algebra, nn_forward_inputs(forward, l), layer, sums);
}

/* False if stopped. */
static bool apply_elementwise(const nn_forward *forward, nn_activation_kind kind, double *z,
                              size_t count) {
  switch (kind) {
    case NN_LOGISTIC:
      return nn_host_logistic(&forward->algebra, z, count);
    case NN_TANH:
      return nn_host_tanh(&forward->algebra, z, count);
    case NN_RELU:
      for (size_t i = 0; i < count; i++) z[i] = nn_max(0, z[i]);
      break;
    case NN_SOFTPLUS:
      nn_softplus(z, count);
      break;
    case NN_LINEAR:
    case NN_SOFTMAX:
    case NN_CUSTOM:
      break;
  }
  return true;
}

static bool activate(const nn_forward *forward, size_t l, nn_pacer *pacer) {
  enum { BETWEEN_POLLS = 1 << 18 };
  const nn_activation *activation = nn_activation_of(forward->problem, l);
  double *z = nn_forward_outputs(forward, l);
  size_t units = forward->problem->layout->sizes[l + 1], count = forward->rows * units;
  if (activation->kind == NN_CUSTOM) {
    double *slopes = forward->slopes ? forward->slopes[l] : NULL;
    return activation->apply(activation->context, z, slopes, forward->rows, units);
  }
  if (activation->kind == NN_SOFTMAX) nn_softmax(z, forward->rows, units, forward->log_outputs);
  for (size_t at = 0, size; at < count; at += size) {
    size = nn_min_size(BETWEEN_POLLS, count - at);
    if (!apply_elementwise(forward, activation->kind, z + at, size)) return false;
    if (!nn_pace(pacer, 50 * size)) return false;
  }
  return true;
}

bool nn_forward_block(nn_forward *forward, const double *weights, size_t first, nn_pacer *pacer) {
  const nn_layout *layout = forward->problem->layout;
  move_to_block(forward, first);
  forward->tame_layers = 0;
  for (size_t l = 0; l < layout->layer_count; l++) {
    nn_matrix layer = {weights + layout->first_weight[l], layout->sizes[l] + 1,
                       layout->sizes[l + 1], false};
    if (!nn_pace(pacer, forward->rows * layer.rows * layer.columns)) return false;
    layer.far_from_overflow =
        !nn_algebra_is_built_in(&forward->algebra) &&
        nn_is_far_from_overflow(&forward->algebra, layer.values, layer.rows * layer.columns);
    if (!add_up(forward, l, layer) || !activate(forward, l, pacer)) return false;
    const nn_activation_kind kind = nn_activation_of(forward->problem, l)->kind;
    forward->tame_layers += (kind == NN_LOGISTIC || kind == NN_TANH) && layer.far_from_overflow &&
                            nn_forward_inputs(forward, l).far_from_overflow;
  }
  return true;
}

nn_matrix nn_forward_inputs(const nn_forward *forward, size_t l) {
  return (nn_matrix){forward->values[l], forward->rows, forward->problem->layout->sizes[l] + 1,
                     l == 0 ? forward->inputs_far_from_overflow : l <= forward->tame_layers};
}

double *nn_forward_outputs(const nn_forward *forward, size_t l) {
  return forward->values[l + 1] + forward->rows;
}

void nn_forward_copy_rows(const nn_forward *forward, const double *block, size_t columns,
                          double *whole) {
  for (size_t j = 0; j < columns; j++) {
    memcpy(whole + j * forward->problem->rows + forward->first, block + j * forward->rows,
           forward->rows * sizeof *whole);
  }
}

void nn_forward_times_slope(const nn_forward *forward, size_t l, const double *factors,
                            double *out) {
  const double *outputs = nn_forward_outputs(forward, l);
  size_t count = forward->rows * forward->problem->layout->sizes[l + 1];
  nn_activation_kind kind = nn_activation_of(forward->problem, l)->kind;
  switch (kind) {
    case NN_LINEAR:
      memmove(out, factors, count * sizeof *out);
      break;
    case NN_CUSTOM:
      for (size_t i = 0; i < count; i++) out[i] = forward->slopes[l][i] * factors[i];
      break;
    case NN_SOFTPLUS:
      nn_softplus_times_slope(outputs, factors, out, count);
      break;
    case NN_SOFTMAX: /* each output's slope in its own sum */
      forward->algebra.kernel->times_slope(NN_LOGISTIC, outputs, factors, out, count);
      break;
    case NN_LOGISTIC:
    case NN_TANH:
    case NN_RELU:
      forward->algebra.kernel->times_slope(kind, outputs, factors, out, count);
  }
}

nn_matrix nn_without_bias(const nn_layout *layout, const double *weights, size_t l, double *out) {
  size_t inputs = layout->sizes[l], units = layout->sizes[l + 1];
  for (size_t j = 0; j < units; j++) {
    memcpy(out + j * inputs, weights + layout->first_weight[l] + j * (inputs + 1) + 1,
           inputs * sizeof *out);
  }
  return (nn_matrix){out, inputs, units, false};
}

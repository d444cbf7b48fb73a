#include "exact_pass.h"

/* The probe costs some evaluations, so it waits until the pass has shown that it is in demand. */
enum { EVALUATIONS_BEFORE_PROBE = 16 };

void nn_exact_init(nn_exact_pass *pass, const nn_problem *problem, nn_algebra algebra,
                   const double *targets, nn_arena *arena) {
  const nn_layout *layout = problem->layout;
  *pass = (nn_exact_pass){
      .targets = targets,
      .outputs = nn_arena_matrix(arena, problem->rows, layout->sizes[layout->layer_count]),
      .gradient = nn_arena_matrix(arena, layout->weight_count, 1),
      .weights = nn_arena_matrix(arena, layout->weight_count, 1),
      .layer_buffer = nn_arena_matrix(arena, layout->weight_count, 1)};
  if (problem->output.kind == NN_SOFTMAX) {
    pass->log_outputs = nn_arena_matrix(arena, problem->rows, nn_output_count(layout));
  }
  nn_forward_init(&pass->forward, problem, algebra, true, arena);
}

bool nn_exact_forward(nn_exact_pass *pass, const double *weights, size_t first, nn_pacer *pacer) {
  nn_forward *forward = &pass->forward;
  const nn_layout *layout = forward->problem->layout;
  pass->has_outputs = false;
  if (!nn_forward_block(forward, weights, first, pacer)) return false;
  nn_forward_copy_rows(forward, nn_forward_outputs(forward, layout->layer_count - 1),
                       nn_output_count(layout), pass->outputs);
  if (pass->log_outputs)
    nn_forward_copy_rows(forward, forward->log_outputs, nn_output_count(layout), pass->log_outputs);
  return true;
}

bool nn_exact_outputs(nn_exact_pass *pass, const double *weights, nn_pacer *pacer) {
  for (size_t first = 0; first < pass->forward.problem->rows; first += pass->forward.block_rows) {
    if (!nn_exact_forward(pass, weights, first, pacer)) return false;
  }
  return true;
}

bool nn_exact_backward(nn_exact_pass *pass, const double *weights, double *gradient,
                       nn_pacer *pacer) {
  nn_forward *forward = &pass->forward;
  const nn_layout *layout = forward->problem->layout;
  if (!nn_exact_output_deltas(pass)) return false;
  for (size_t l = layout->layer_count; l-- > 0;) {
    nn_matrix inputs = nn_forward_inputs(forward, l);
    nn_matrix deltas = {nn_forward_outputs(forward, l), forward->rows, layout->sizes[l + 1], false};
    /* Two products would each scan them. */
    deltas.far_from_overflow =
        l > 0 && !nn_algebra_is_built_in(&forward->algebra) &&
        nn_is_far_from_overflow(&forward->algebra, deltas.values, deltas.rows * deltas.columns);
    size_t work = inputs.rows * inputs.columns * deltas.columns;
    if (!nn_pace(pacer, work)) return false;
    if (l == 0) nn_forward_restore_inputs(forward);
    if (gradient &&
        !nn_crossprod(&forward->algebra, inputs, deltas, gradient + layout->first_weight[l]))
      return false;
    if (l == 0) break;
    if (!nn_pace(pacer, work)) return false;
    if (!nn_tcrossprod(&forward->algebra, deltas,
                       nn_without_bias(layout, weights, l, pass->layer_buffer), forward->scratch,
                       forward->rows))
      return false;
    nn_forward_times_slope(forward, l - 1, forward->scratch, nn_forward_outputs(forward, l - 1));
  }
  return true;
}

bool nn_exact_evaluate(nn_exact_pass *pass, const double *weights, nn_pacer *pacer) {
  nn_forward *forward = &pass->forward;
  const nn_problem *problem = forward->problem;
  if (++pass->evaluations == EVALUATIONS_BEFORE_PROBE &&
      !nn_algebra_is_built_in(&forward->algebra) &&
      nn_rounds_as_built_in(&forward->algebra, problem->layout, problem->rows, pacer)) {
    nn_forward_set_matprod(forward, NN_MATPROD_BUILT_IN);
  }
  memset(pass->gradient, 0, problem->layout->weight_count * sizeof(double));
  for (size_t first = 0; first < problem->rows; first += forward->block_rows) {
    if (!nn_exact_forward(pass, weights, first, pacer)) return false;
    if (!nn_exact_backward(pass, weights, pass->gradient, pacer)) return false;
  }
  memcpy(pass->weights, weights, problem->layout->weight_count * sizeof *weights);
  return pass->has_outputs = true;
}

bool nn_exact_has_outputs(const nn_exact_pass *pass, const double *weights) {
  const size_t count = pass->forward.problem->layout->weight_count;
  return pass->has_outputs && memcmp(pass->weights, weights, count * sizeof *weights) == 0;
}

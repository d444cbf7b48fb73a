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
      .layer_buffer = nn_arena_matrix(arena, layout->weight_count, 1)};
  nn_forward_init(&pass->forward, problem, algebra, true, arena);
}

/* Each layer's deltas take the place of its outputs. */
static bool go_back(nn_exact_pass *pass, const double *weights, nn_pacer *pacer) {
  nn_forward *forward = &pass->forward;
  const nn_layout *layout = forward->problem->layout;
  if (!nn_exact_output_deltas(pass)) return false;
  for (size_t l = layout->layer_count; l-- > 0;) {
    nn_matrix inputs = nn_forward_inputs(forward, l);
    nn_matrix deltas = {nn_forward_outputs(forward, l), forward->rows, layout->sizes[l + 1], false};
    size_t work = inputs.rows * inputs.columns * deltas.columns;
    if (!nn_pace(pacer, work)) return false;
    if (l == 0) nn_forward_restore_inputs(forward);
    nn_crossprod(&forward->algebra, inputs, deltas, pass->gradient + layout->first_weight[l]);
    if (l == 0) break;
    if (!nn_pace(pacer, work)) return false;
    nn_tcrossprod(&forward->algebra, deltas,
                  nn_without_bias(layout, weights, l, pass->layer_buffer), forward->scratch,
                  forward->rows);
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
    if (!nn_forward_block(forward, weights, first, pacer)) return false;
    nn_forward_copy_outputs(forward, problem->layout->layer_count - 1, pass->outputs);
    if (!go_back(pass, weights, pacer)) return false;
  }
  return true;
}

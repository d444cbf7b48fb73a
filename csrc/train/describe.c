/* What is reported of trained weights. */
#include "trainer.h"

/* A layer whose mean |slope| is below this is saturated, and outputs are flat if they vary less
 * than this share of what the targets do. */
static const double SATURATED_BELOW = 0.01, FLAT_BELOW = 0.01;

static double spread(const double *values, size_t count) {
  double mean = 0, sum = 0;
  for (size_t i = 0; i < count; i++) mean += values[i];
  mean /= (double)count;
  for (size_t i = 0; i < count; i++) sum += (values[i] - mean) * (values[i] - mean);
  return sqrt(sum);
}

static bool outputs_are_flat(const nn_exact_pass *pass) {
  const nn_problem *problem = pass->forward.problem;
  size_t rows = problem->rows;
  bool targets_vary = false;
  for (size_t j = 0; j < problem->layout->sizes[problem->layout->layer_count]; j++) {
    const double *targets = pass->targets + j * rows;
    if (memcmp(targets, targets + 1, (rows - 1) * sizeof *targets) == 0) continue;
    targets_vary = true;
    if (!(spread(pass->outputs + j * rows, rows) < FLAT_BELOW * spread(targets, rows)))
      return false;
  }
  return targets_vary;
}

/* Judges by the block in hand: with flat outputs, any rows will do. */
static bool has_saturated_layer(const nn_forward *forward) {
  double *slopes = forward->scratch;
  for (size_t l = 0; l < forward->problem->layout->layer_count; l++) {
    size_t count = forward->rows * forward->problem->layout->sizes[l + 1];
    double sum = 0;
    for (size_t i = 0; i < count; i++) slopes[i] = 1;
    nn_forward_times_slope(forward, l, slopes, slopes);
    for (size_t i = 0; i < count; i++) sum += fabs(slopes[i]);
    if (sum < SATURATED_BELOW * (double)count) return true;
  }
  return false;
}

static bool evaluate(nn_exact_pass *pass, const double *weights, double *generalized_weights,
                     double *spare, nn_summary *summary, nn_pacer *pacer) {
  nn_forward *forward = &pass->forward;
  const nn_layout *layout = forward->problem->layout;
  size_t rows = forward->problem->rows;
  for (size_t first = 0; first < rows; first += forward->block_rows) {
    if (!nn_forward_block(forward, weights, first, pacer)) return false;
    nn_forward_copy_outputs(forward, layout->layer_count - 1, pass->outputs);
    if (generalized_weights)
      nn_exact_generalized_weights(pass, weights, spare, generalized_weights);
  }
  if (!nn_exact_error(pass, &summary->error)) return false;
  summary->aic = 2 * summary->error + 2 * (double)layout->free_count;
  summary->bic = 2 * summary->error + log((double)rows) * (double)layout->free_count;
  summary->saturated = false;
  if (!outputs_are_flat(pass)) return true;
  if (!nn_forward_block(forward, weights, 0, pacer)) return false;
  summary->saturated = has_saturated_layer(forward);
  return true;
}

nn_status nn_describe(nn_trainer *trainer, const double *weights, double *outputs,
                      double *generalized_weights, nn_summary *summary, nn_message *message) {
  const nn_problem *problem = &trainer->problem;
  const nn_layout *layout = problem->layout;
  nn_worker *worker = nn_trainer_worker(trainer, 0);
  if (!worker) return nn_fail_for_memory(message);
  /* The probe vouches for the products of training alone, so go back to the host's. */
  nn_exact_pass *pass = &worker->exact;
  nn_matprod in_training = pass->forward.algebra.arithmetic.matprod;
  nn_forward_set_matprod(&pass->forward, problem->arithmetic.matprod);

  nn_arena arena = {0};
  nn_cancel_token token;
  nn_pacer pacer = nn_pacer_begin(&token, problem);
  bool needs_spare =
      generalized_weights && layout->layer_count > 2 && layout->sizes[layout->layer_count] > 1;
  double *spare =
      needs_spare ? nn_arena_matrix(&arena, pass->forward.block_rows, layout->widest) : NULL;
  nn_status status = NN_OK;
  if (arena.failed) {
    status = nn_fail_for_memory(message);
  } else if (!evaluate(pass, weights, generalized_weights, spare, summary, &pacer)) {
    status = nn_fail_as_stopped(message);
  } else {
    memcpy(outputs, pass->outputs,
           problem->rows * layout->sizes[layout->layer_count] * sizeof *outputs);
  }
  nn_forward_set_matprod(&pass->forward, in_training);
  nn_arena_free(arena);
  return status;
}

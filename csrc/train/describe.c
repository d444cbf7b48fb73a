/* What is reported of trained weights, in the data's units. */
#include "trainer.h"

#include "../evaluate/exact/host.h"

static nn_status evaluate(nn_trainer *trainer, const double *weights, double *generalized_weights,
                          double *error, nn_message *message) {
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
  bool needs_spare = generalized_weights && layout->layer_count > 2 && nn_output_count(layout) > 1;
  double *spare =
      needs_spare ? nn_arena_matrix(&arena, pass->forward.block_rows, layout->widest) : NULL;
  nn_status status = arena.failed ? nn_fail_for_memory(message) : NN_OK;
  /* A run's last step has often just found the outputs. */
  bool is_done = !generalized_weights && in_training == problem->arithmetic.matprod &&
                 nn_exact_has_outputs(pass, weights);
  for (size_t first = 0; first < problem->rows && status == NN_OK && !is_done;
       first += pass->forward.block_rows) {
    if (!nn_exact_forward(pass, weights, first, &pacer) ||
        (generalized_weights &&
         !nn_exact_generalized_weights(pass, weights, spare, generalized_weights, &pacer))) {
      status = nn_fail_as_stopped(message);
    }
  }
  if (status == NN_OK && error && !nn_exact_error(pass, error))
    status = nn_fail_as_stopped(message);
  nn_forward_set_matprod(&pass->forward, in_training);
  nn_arena_free(arena);
  return status;
}

nn_status nn_trainer_error(nn_trainer *trainer, const double *weights, double *error,
                           nn_message *message) {
  return evaluate(trainer, weights, NULL, error, message);
}

static void copy_outputs(const nn_trainer *whole, double *outputs) {
  size_t count = whole->problem.rows * nn_output_count(whole->problem.layout);
  if (outputs) memcpy(outputs, whole->workers[0]->exact.outputs, count * sizeof *outputs);
}

/* False if stopped. */
static bool summarise(const nn_trainer *trainer, double error, nn_summary *summary) {
  const nn_problem *problem = &trainer->problem;
  double count = (double)problem->layout->free_count, log_rows = (double)problem->rows;
  if (!nn_host_log(&(nn_algebra){.arithmetic = problem->arithmetic}, &log_rows, 1)) return false;
  *summary = (nn_summary){
      .error = error, .aic = 2 * error + 2 * count, .bic = 2 * error + log_rows * count};
  return true;
}

nn_status nn_describe(nn_trainer *trainer, const double *weights, double *outputs,
                      double *generalized_weights, nn_summary *summary, nn_message *message) {
  double error;
  nn_status status = evaluate(trainer->whole, weights, generalized_weights, &error, message);
  if (status != NN_OK) return status;
  copy_outputs(trainer->whole, outputs);
  if (!summarise(trainer, error, summary)) return nn_fail_as_stopped(message);
  return NN_OK;
}

/* A run knows what it minimised, which holds any penalty. */
static nn_status remove_penalty(nn_trainer *trainer, const nn_run *run, double *error,
                                nn_message *message) {
  nn_worker *worker = nn_trainer_fast_worker(trainer, 0);
  if (!worker) return nn_fail_for_memory(message);
  nn_cancel_token token;
  nn_pacer pacer = nn_pacer_begin(&token, &trainer->problem);
  nn_evaluation evaluation;
  if (!nn_evaluate(trainer, worker, run->weights, 0, &evaluation, &pacer)) {
    return nn_fail_as_stopped(message);
  }
  *error = evaluation.error;
  return NN_OK;
}

nn_status nn_trainer_finish(nn_trainer *trainer, const nn_run *run, double *weights,
                            double *outputs, nn_report *report, nn_message *message) {
  const nn_layout *layout = trainer->problem.layout;
  memcpy(weights, run->weights, layout->weight_count * sizeof *weights);
  nn_weights_to_data_units(&trainer->scaling, layout, weights);
  *report = nn_run_report(run);
  double *rescaled_error = trainer->scaling.targets.centres ? &report->error : NULL;
  nn_status status = NN_OK;
  if (!rescaled_error && trainer->settings.decay > 0) {
    status = remove_penalty(trainer, run, &report->error, message);
  }
  if (status == NN_OK) status = nn_trainer_error(trainer->whole, weights, rescaled_error, message);
  if (status != NN_OK) return status;
  copy_outputs(trainer->whole, outputs);
  nn_summary summary;
  if (!summarise(trainer, report->error, &summary)) return nn_fail_as_stopped(message);
  report->aic = summary.aic, report->bic = summary.bic;
  return nn_diagnose(trainer, run, weights, report, message);
}

void nn_trainer_trace(const nn_trainer *trainer, const nn_run *run, double *trace) {
  const nn_trace *own = &run->trace;
  if (own->rows) memcpy(trace, own->values, own->rows * own->columns * sizeof *trace);
  for (size_t row = 0; row < own->rows && own->columns > own->plain_columns; row++) {
    nn_weights_to_data_units(&trainer->scaling, trainer->problem.layout,
                             trace + row * own->columns + own->plain_columns);
  }
}

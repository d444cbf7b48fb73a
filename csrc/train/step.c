/* One step of a run. A fit that neuralnet could make goes to the filter. */
#include "filter.h"

#include "../evaluate/penalty.h"

static void set_weights(const nn_trainer *trainer, nn_worker *worker, const double *weights) {
  nn_fast_set_weights(&worker->fast,
                      nn_uncentred_weights(trainer, weights, worker->uncentred_weights));
}

const double *nn_evaluate(const nn_trainer *trainer, nn_worker *worker, const double *weights,
                          double decay, nn_evaluation *evaluation, nn_pacer *pacer) {
  double *gradient = worker->exact.gradient;
  if (trainer->method == NN_FAST_ONLY) {
    set_weights(trainer, worker, weights);
    const nn_tile_totals *totals = nn_fast_evaluate(&worker->fast, pacer);
    if (!totals) return NULL;
    *evaluation = (nn_evaluation){.error = totals->error, .worst_miss = totals->worst_miss};
    gradient = totals->gradient;
    nn_centre_gradient(trainer, gradient);
  } else {
    if (!nn_exact_evaluate(&worker->exact, weights, pacer)) return NULL;
    *evaluation = (nn_evaluation){.worst_miss = nn_exact_worst_miss(&worker->exact)};
    if (!nn_exact_error(&worker->exact, &evaluation->error)) return NULL;
  }
  evaluation->penalty = nn_add_penalty(trainer->problem.layout, decay, weights, gradient);
  return gradient;
}

static bool validate(const nn_trainer *trainer, nn_worker *worker, const double *weights,
                     double *error, nn_pacer *pacer) {
  if (trainer->method != NN_FAST_ONLY) {
    return nn_exact_outputs(&worker->exact, weights, pacer) &&
           nn_exact_error(&worker->exact, error);
  }
  set_weights(trainer, worker, weights);
  const nn_tile_totals *totals = nn_fast_evaluate_error(&worker->fast, pacer);
  if (totals) *error = totals->error;
  return totals != NULL;
}

nn_status nn_trainer_step(const nn_trainer *trainer, nn_worker *worker, nn_run *run,
                          nn_pacer *pacer, nn_message *message) {
  if (trainer->in_neuralnet) {
    return trainer->method == NN_EXACT_ONLY
               ? nn_exact_step(worker, run, pacer)
               : nn_filtered_step(worker, run, trainer->method == NN_CHECKED, pacer, message);
  }
  nn_evaluation evaluation;
  const double *gradient =
      nn_evaluate(trainer, worker, run->weights, run->settings.decay, &evaluation, pacer);
  if (!gradient ||
      (run->kind.validates && !validate(trainer->validation, worker->validation, run->weights,
                                        &evaluation.validation_error, pacer))) {
    return NN_STOPPED;
  }
  nn_run_gather(run, gradient, run->state.gradient);
  nn_run_step(run, evaluation);
  return NN_OK;
}

nn_status nn_trainer_evaluate(nn_trainer *trainer, const double *weights, double *error,
                              double *gradient, nn_message *message) {
  if (trainer->settings.scale || trainer->in_neuralnet) {
    return nn_fail(message, NN_INVALID,
                   "An objective takes no 'scale', and none of neuralnet's algorithms.");
  }
  nn_worker *worker = nn_trainer_fast_worker(trainer, 0);
  if (!worker) return nn_fail_for_memory(message);
  nn_cancel_token token;
  nn_pacer pacer = nn_pacer_begin(&token, &trainer->problem);
  nn_evaluation evaluation;
  const double *found =
      nn_evaluate(trainer, worker, weights, trainer->settings.decay, &evaluation, &pacer);
  if (!found) return nn_fail_as_stopped(message);
  const nn_layout *layout = trainer->problem.layout;
  for (size_t i = 0; i < layout->weight_count; i++) gradient[i] = layout->fixed[i] ? 0 : found[i];
  *error = evaluation.error + evaluation.penalty;
  return NN_OK;
}

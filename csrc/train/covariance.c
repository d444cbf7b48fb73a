/* The covariance of trained weights. It is found as training sees the problem, where the penalty is
 * plain and the Hessian well conditioned, and then taken to the data's units. */
#include "trainer.h"

#include "../evaluate/sandwich.h"

nn_status nn_check_covariance(const nn_layout *layout, nn_message *message) {
  if (layout->free_count <= NN_MAX_COVARIANCE_WEIGHTS) return NN_OK;
  return nn_fail(message, NN_INVALID,
                 "Intervals and covariances are for at most %d free weights, and the network has "
                 "%.0f.",
                 NN_MAX_COVARIANCE_WEIGHTS, (double)layout->free_count);
}

/* Applies the linear part of the change of units to each column, and then to each row. `zeros` is
 * as long as a weight vector, and `weights` is room for one. */
static bool change_units(const nn_trainer *trainer, double *covariance, double *zeros,
                         double *weights, nn_pacer *pacer) {
  nn_layout layout = *trainer->problem.layout;
  nn_scaling scaling = trainer->scaling;
  layout.constants = zeros;
  if (scaling.targets.centres) scaling.targets.centres = zeros;
  const size_t n = layout.free_count;
  for (size_t line = 0; line < 2 * n; line++) {
    double *values = covariance + (line < n ? line * n : line - n);
    size_t step = line < n ? 1 : n;
    for (size_t i = 0, k = 0; i < layout.weight_count; i++)
      weights[i] = layout.fixed[i] ? 0 : values[k++ * step];
    nn_weights_to_data_units(&scaling, &layout, weights);
    for (size_t i = 0, k = 0; i < layout.weight_count; i++) {
      if (!layout.fixed[i]) values[k++ * step] = weights[i];
    }
    if (!nn_pace(pacer, 50 * layout.weight_count)) return false;
  }
  return true;
}

/* Undoes what rounding can do to a covariance matrix. */
static void tidy_up(double *covariance, size_t n) {
  for (size_t j = 0; j < n; j++) {
    covariance[j + j * n] = nn_max(0, covariance[j + j * n]);
    for (size_t i = j + 1; i < n; i++) covariance[j + i * n] = covariance[i + j * n];
  }
}

static nn_status estimate(nn_trainer *trainer, const double *weights, double *covariance,
                          double *nic, nn_arena *arena, nn_message *message) {
  const nn_layout *layout = trainer->problem.layout;
  double *standard = nn_arena_matrix(arena, layout->weight_count, 1);
  double *zeros = nn_arena_matrix(arena, layout->weight_count, 1);
  if (arena->failed) return nn_fail_for_memory(message);
  memcpy(standard, weights, layout->weight_count * sizeof *weights);
  nn_weights_to_standard_units(&trainer->scaling, layout, standard);

  nn_cancel_token token;
  nn_pacer pacer = nn_pacer_begin(&token, &trainer->problem);
  double optimism, error, in_training = 0;
  nn_status status = nn_sandwich(&trainer->problem, trainer->targets, trainer->settings.decay,
                                 standard, covariance, &optimism, &pacer, message);
  if (status == NN_OK) status = nn_trainer_error(trainer->whole, weights, &error, message);
  if (status == NN_OK && trainer->scaling.targets.centres)
    status = nn_trainer_error(trainer, standard, &in_training, message);
  if (status != NN_OK) return status;
  *nic = error + optimism * (in_training > 0 ? error / in_training : 1);
  if (trainer->settings.scale && !change_units(trainer, covariance, zeros, standard, &pacer))
    return nn_fail_as_stopped(message);
  tidy_up(covariance, layout->free_count);
  return NN_OK;
}

nn_status nn_trainer_covariance(nn_trainer *trainer, const double *weights, double *covariance,
                                double *nic, nn_message *message) {
  nn_arena arena = {0};
  nn_status status = nn_check_covariance(trainer->problem.layout, message);
  if (status == NN_OK) status = estimate(trainer, weights, covariance, nic, &arena, message);
  nn_arena_free(arena);
  return status;
}

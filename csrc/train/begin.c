/* A run's start, in the units of training. */
#include "trainer.h"

static void shrink_by_fan_in(const nn_layout *layout, double *weights) {
  for (size_t l = 0, at = 0; l < layout->layer_count; l++) {
    const size_t height = layout->sizes[l] + 1;
    const double factor = 1 / sqrt((double)height);
    for (size_t i = 0; i < height * layout->sizes[l + 1]; i++, at++) {
      if (!layout->fixed[at]) weights[at] *= factor;
    }
  }
}

void nn_start_from_draws(const nn_trainer *trainer, double *weights, nn_arena *arena) {
  const nn_layout *layout = trainer->problem.layout;
  if (trainer->settings.options[NN_OPTION_STARTS] == NN_SMALL_STARTS) {
    shrink_by_fan_in(layout, weights);
  }
  if (!layout->constants) return;
  double *constants = nn_arena_matrix(arena, layout->weight_count, 1);
  if (!constants) return;
  memcpy(constants, layout->constants, layout->weight_count * sizeof *constants);
  nn_weights_to_standard_units(&trainer->scaling, layout, constants);
  for (size_t i = 0; i < layout->weight_count; i++) {
    if (layout->fixed[i]) weights[i] = constants[i];
  }
}

nn_status nn_trainer_begin(nn_trainer *trainer, double *start, bool is_drawn, nn_run **run,
                           nn_message *message) {
  const nn_layout *layout = trainer->problem.layout;
  const size_t bytes = layout->weight_count * sizeof *start;
  nn_arena arena = {0};
  double *weights = nn_arena_matrix(&arena, layout->weight_count, 1);
  *run = NULL;
  if (!weights) return nn_fail_for_memory(message);
  memcpy(weights, start, bytes);
  if (is_drawn) {
    nn_start_from_draws(trainer, weights, &arena);
    memcpy(start, weights, bytes);
    nn_weights_to_data_units(&trainer->scaling, layout, start);
  } else {
    nn_weights_to_standard_units(&trainer->scaling, layout, weights);
  }
  nn_run_kind kind = {.validates = trainer->validation != NULL};
  nn_status status = arena.failed ? nn_fail_for_memory(message)
                                  : nn_run_new(&trainer->settings, kind, layout->weight_count,
                                               weights, layout->fixed, run, message);
  if (*run) (*run)->state.has_short_sums = trainer->problem.arithmetic.found[NN_SHORT_SUMS];
  nn_arena_free(arena);
  return status;
}

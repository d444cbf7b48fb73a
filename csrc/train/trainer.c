#include "trainer.h"

#include "../model/problem.h"
#include "../support/table.h"

static nn_method choose_method(const nn_problem *problem, const nn_settings *settings,
                               bool has_oracle) {
  double pass = settings->options[NN_OPTION_PASS];
  bool fast_can = !nn_problem_has_callback(problem) &&
                  (problem->loss.kind == NN_SSE || problem->output.kind == NN_LOGISTIC);
  if (!fast_can || pass == NN_PASS_EXACT) return NN_EXACT_ONLY;
  if (!has_oracle) return NN_FAST_ONLY;
  if (!nn_bound_applies()) return NN_EXACT_ONLY;
  if (pass == NN_PASS_CHECK) return NN_CHECKED;
  return nn_rule_of(settings)->reads == NN_READS_VALUES ? NN_EXACT_ONLY : NN_FILTERED;
}

nn_status nn_trainer_create(const nn_problem *problem, const nn_settings *settings,
                            nn_trainer **created, nn_message *message) {
  *created = NULL;
  nn_status status = nn_settings_check(settings, message);
  if (status == NN_OK) status = nn_check_problem(problem, message);
  if (status != NN_OK) return status;

  nn_arena arena = {0};
  nn_trainer *trainer = nn_arena_take(&arena, 1, sizeof *trainer);
  if (!trainer) return nn_fail_for_memory(message);
  bool has_oracle = nn_rule_of(settings)->in_neuralnet && nn_problem_is_in_neuralnet(problem);
  size_t outputs = problem->layout->sizes[problem->layout->layer_count];
  trainer->problem = *problem;
  if (!has_oracle) trainer->problem.arithmetic = (nn_arithmetic){0};
  trainer->kernel = nn_kernel_named(nn_settings_kernel(settings));
  trainer->algorithm = settings->algorithm;
  trainer->method = choose_method(problem, settings, has_oracle);
  trainer->targets = nn_arena_matrix(&arena, problem->rows, outputs);
  trainer->arena = arena;
  if (arena.failed) {
    nn_trainer_free(trainer);
    return nn_fail_for_memory(message);
  }
  nn_table_copy(problem->targets, 0, problem->rows, outputs, trainer->targets, problem->rows);
  *created = trainer;
  return NN_OK;
}

void nn_trainer_free(nn_trainer *trainer) {
  if (!trainer) return;
  for (size_t i = 0; i < NN_MAX_THREADS; i++) {
    if (trainer->workers[i]) nn_arena_free(trainer->workers[i]->arena);
  }
  nn_arena_free(trainer->arena);
}

nn_worker *nn_trainer_worker(nn_trainer *trainer, size_t index) {
  if (trainer->workers[index]) return trainer->workers[index];
  nn_arena arena = {0};
  nn_worker *worker = nn_arena_take(&arena, 1, sizeof *worker);
  if (!worker) return NULL;
  nn_algebra algebra = {.arithmetic = trainer->problem.arithmetic, .kernel = trainer->kernel};
  nn_exact_init(&worker->exact, &trainer->problem, algebra, trainer->targets, &arena);
  worker->arena = arena;
  if (!arena.failed) return trainer->workers[index] = worker;
  nn_arena_free(arena);
  return NULL;
}

nn_worker *nn_trainer_fast_worker(nn_trainer *trainer, size_t index) {
  nn_worker *worker = nn_trainer_worker(trainer, index);
  if (!worker || trainer->method == NN_EXACT_ONLY || worker->bound) return worker;
  if (!trainer->fast_data.problem) {
    nn_fast_data_init(&trainer->fast_data, &trainer->problem, trainer->kernel,
                      trainer->method != NN_FAST_ONLY, &trainer->arena);
  }
  if (trainer->arena.failed) return NULL;
  nn_fast_init(&worker->fast, &trainer->fast_data, &worker->arena);
  worker->bound = nn_arena_matrix(&worker->arena, trainer->problem.layout->free_count, 1);
  return worker->bound ? worker : NULL;
}

bool nn_trainer_targets_out_of_range(const nn_trainer *trainer) {
  const nn_problem *problem = &trainer->problem;
  nn_activation_kind kind = problem->output.kind;
  if (kind == NN_LINEAR || kind == NN_CUSTOM) return false;
  double lowest = kind == NN_TANH ? -1 : 0;
  double highest = kind == NN_TANH || kind == NN_LOGISTIC ? 1 : INFINITY;
  /* Min-max scaling can overshoot by a rounding. */
  const double leeway = 1e-6;
  for (size_t i = 0; i < problem->rows * problem->layout->sizes[problem->layout->layer_count];
       i++) {
    if (trainer->targets[i] < lowest - leeway || trainer->targets[i] > highest + leeway)
      return true;
  }
  return false;
}

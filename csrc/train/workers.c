/* Each thread's passes over a trainer's data. */
#include "trainer.h"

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
  if (worker && trainer->validation) {
    worker->validation = nn_trainer_fast_worker(trainer->validation, index);
    if (!worker->validation) return NULL;
  }
  if (!worker || trainer->method == NN_EXACT_ONLY || worker->bound) return worker;
  if (!trainer->fast_data.problem) {
    nn_fast_data_init(&trainer->fast_data, nn_uncentre(trainer), trainer->kernel,
                      trainer->method != NN_FAST_ONLY, &trainer->arena);
  }
  if (trainer->arena.failed) return NULL;
  nn_fast_init(&worker->fast, &trainer->fast_data, &worker->arena);
  if (trainer->offsets) {
    worker->uncentred_weights =
        nn_arena_matrix(&worker->arena, trainer->problem.layout->weight_count, 1);
  }
  worker->bound = nn_arena_matrix(&worker->arena, trainer->problem.layout->free_count, 1);
  return worker->bound ? worker : NULL;
}

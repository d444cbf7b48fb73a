/* Shares the work among threads: whole runs where there are several, and otherwise rows. */
#include "filter.h"

/* Threads take a while to start, so they are not started for a fit that ends sooner than this. */
static const double SECONDS_ALONE = 0.0003;
enum { STEP_WORK = 2000, MOST_WEIGHTS_A_THREAD = 1000000 };

typedef struct {
  nn_trainer *trainer;
  nn_run *const *runs;
  double *last_steps; /* at which each run stops for now */
  size_t run_count;
  atomic_size_t next_run;
  nn_cancel_token token;
  atomic_bool is_unsound;
  nn_message *message;
} job;

static void fail(job *self, nn_status status, const nn_message *message) {
  if (status == NN_UNSOUND && !atomic_exchange(&self->is_unsound, true)) *self->message = *message;
  atomic_store(&self->token.stopped, true);
}

/* True once the run has gone as far as it should. */
static bool advance(job *self, size_t index, size_t thread, double deadline, nn_pacer *pacer) {
  nn_run *run = self->runs[index];
  nn_worker *worker = self->trainer->workers[thread];
  nn_message message;
  while (run->outcome == NN_RUNNING && run->state.step < self->last_steps[index]) {
    if (deadline < INFINITY && nn_seconds() > deadline) return false;
    nn_status status = NN_STOPPED;
    if (nn_pace(pacer, STEP_WORK)) {
      status = nn_trainer_step(self->trainer, worker, run, pacer, &message);
    }
    if (status != NN_OK) {
      fail(self, status, &message);
      return false;
    }
  }
  return true;
}

static void advance_in_order(job *self, double deadline, nn_pacer *pacer) {
  while (self->next_run < self->run_count && advance(self, self->next_run, 0, deadline, pacer)) {
    self->next_run++;
  }
}

static void take_runs(void *context, size_t task, size_t thread, nn_pacer *pacer) {
  (void)task;
  job *self = context;
  nn_algebra *algebra = &self->trainer->workers[thread]->exact.forward.algebra;
  algebra->pacer = pacer;
  size_t index;
  do {
    index = atomic_fetch_add(&self->next_run, 1);
  } while (index < self->run_count && advance(self, index, thread, INFINITY, pacer));
  algebra->pacer = NULL;
}

static void share_runs(job *self, size_t most_threads, nn_pacer *pacer) {
  size_t threads = 0;
  while (threads < most_threads && nn_trainer_fast_worker(self->trainer, threads)) threads++;
  nn_pool *pool = nn_pool_start(threads, threads, take_runs, self, &self->token);
  pool ? nn_pool_round(pool, pacer) : take_runs(self, 0, 0, pacer);
  nn_pool_stop(pool);
}

static void share_rows(job *self, size_t threads, nn_pacer *pacer) {
  nn_worker *worker = self->trainer->workers[0];
  if (self->trainer->method != NN_EXACT_ONLY) {
    nn_fast_start_threads(&worker->fast, threads, &self->token, &worker->arena);
  }
  advance_in_order(self, INFINITY, pacer);
  nn_fast_stop_threads(&worker->fast);
}

static void share(job *self, size_t threads, nn_pacer *pacer) {
  const nn_trainer *trainer = self->trainer;
  const nn_layout *layout = trainer->problem.layout;
  size_t runs_left = self->run_count - self->next_run;
  size_t blocks = trainer->method == NN_EXACT_ONLY ? 1 : trainer->fast_data.block_count;
  /* Each thread that has a run has both passes to itself. */
  const nn_forward *exact = &trainer->workers[0]->exact.forward;
  bool is_large =
      nn_is_huge(layout, exact->block_rows) || layout->weight_count > MOST_WEIGHTS_A_THREAD;
  /* Threads would only queue for the BLAS. */
  bool lives_on_blas = trainer->method == NN_EXACT_ONLY && !nn_algebra_is_built_in(&exact->algebra);
  /* Runs differ in length, so a few of them keep threads less busy than many blocks do. */
  if (runs_left == 1 || is_large || lives_on_blas ||
      (blocks >= 8 * threads && runs_left < 4 * threads)) {
    share_rows(self, threads, pacer);
  } else {
    share_runs(self, nn_min_size(threads, runs_left), pacer);
  }
}

/* On wide, dense layers a tuned BLAS is as fast as the fast pass, whose bound is then all cost. A
 * few rows are enough to tell such a BLAS from the reference one. */
static bool exact_pass_is_as_fast(const nn_trainer *trainer, nn_pacer *pacer) {
  enum { WIDE_UNITS = 64, WIDE_WEIGHTS_A_UNIT = 256, PROBED_ROWS = 16 };
  const nn_layout *layout = trainer->problem.layout;
  const nn_algebra *algebra = &trainer->workers[0]->exact.forward.algebra;
  const bool has_blas =
      !nn_algebra_is_built_in(algebra) && algebra->arithmetic.matprod != NN_MATPROD_INTERNAL;
  return has_blas && !trainer->fast_data.entries && layout->sizes[1] >= WIDE_UNITS &&
         layout->weight_count >= WIDE_WEIGHTS_A_UNIT * layout->unit_count &&
         !nn_rounds_as_built_in(algebra, layout, PROBED_ROWS, pacer);
}

static nn_status check_runs(const nn_trainer *trainer, nn_run *const *runs, size_t run_count,
                            nn_message *message) {
  const nn_layout *layout = trainer->problem.layout;
  for (size_t i = 0; i < run_count; i++) {
    bool fits = runs[i]->weight_count == layout->weight_count &&
                runs[i]->state.count == layout->free_count &&
                runs[i]->settings.algorithm == trainer->settings.algorithm &&
                runs[i]->kind.validates == (trainer->validation != NULL);
    for (size_t j = 0; fits && j < layout->free_count; j++)
      fits = !layout->fixed[runs[i]->positions[j]];
    if (!fits) return nn_fail(message, NN_INVALID, "A run does not belong to this network.");
    if (trainer->in_neuralnet && !nn_filter_attach(runs[i], layout))
      return nn_fail_for_memory(message);
  }
  return NN_OK;
}

nn_status nn_train(nn_trainer *trainer, nn_run *const *runs, size_t run_count, double steps,
                   size_t threads, nn_message *message) {
  if (threads < 1) return nn_fail(message, NN_INVALID, "'threads' must be at least 1.");
  nn_status status = check_runs(trainer, runs, run_count, message);
  if (status != NN_OK) return status;
  nn_arena arena = {0};
  job self = {.trainer = trainer,
              .runs = runs,
              .last_steps = nn_arena_matrix(&arena, run_count, 1),
              .run_count = run_count,
              .message = message};
  if (arena.failed || !nn_trainer_fast_worker(trainer, 0)) {
    nn_arena_free(arena);
    return nn_fail_for_memory(message);
  }
  for (size_t i = 0; i < run_count; i++) self.last_steps[i] = runs[i]->state.step + steps;

  nn_pacer pacer = nn_pacer_begin(&self.token, &trainer->problem);
  threads = nn_problem_has_callback(&trainer->problem) ? 1 : nn_min_size(threads, NN_MAX_THREADS);
  if (threads == 1 && trainer->method == NN_FILTERED && exact_pass_is_as_fast(trainer, &pacer)) {
    trainer->method = NN_EXACT_ONLY;
  }
  advance_in_order(&self, threads > 1 ? nn_seconds() + SECONDS_ALONE : INFINITY, &pacer);
  if (!self.token.stopped && self.next_run < run_count) share(&self, threads, &pacer);

  nn_arena_free(arena);
  if (self.is_unsound) return NN_UNSOUND;
  return self.token.stopped ? nn_fail_as_stopped(message) : NN_OK;
}

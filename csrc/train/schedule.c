/* Shares the work among threads: whole runs where there are several, and otherwise rows. */
#include "filter.h"

#include "../evaluate/fast/strips.h"

/* Threads take a while to start, so they are not started for a fit that ends sooner than this. */
static const double SECONDS_ALONE = 0.0001;
enum { STEP_WORK = 2000, MOST_WEIGHTS_A_THREAD = 1000000 };
/* Nobody knows which run will be longest, so the last few take turns and end together. */
enum { ROTATING_RUNS_A_THREAD = 8, TURN_WORK = 10000000 };

typedef struct {
  nn_run *run;
  double last_step; /* at which it stops for now */
  atomic_bool is_taken;
} entry;

typedef struct {
  nn_trainer *trainer;
  entry *entries;
  size_t count, threads;
  atomic_size_t next_turn, unfinished;
  nn_cancel_token token;
  atomic_bool is_unsound;
  nn_message *message;
} job;

static void fail(job *self, nn_status status, const nn_message *message) {
  if (status == NN_UNSOUND && !atomic_exchange(&self->is_unsound, true)) *self->message = *message;
  atomic_store(&self->token.stopped, true);
}

static bool can_go_on(const entry *own, const nn_worker *worker) {
  return own->run->outcome == NN_RUNNING && own->run->state.step < own->last_step &&
         !(worker->puts_off_last_steps && nn_filter_of(own->run)->is_at_last_step);
}

/* True once the run has gone as far as it can. */
static bool advance(job *self, const entry *own, size_t thread, size_t steps, nn_pacer *pacer) {
  nn_worker *worker = self->trainer->workers[thread];
  nn_message message;
  for (; can_go_on(own, worker); steps--) {
    if (steps == 0) return false;
    nn_status status = NN_STOPPED;
    if (nn_pace(pacer, STEP_WORK)) {
      status = nn_trainer_step(self->trainer, worker, own->run, pacer, &message);
    }
    if (status != NN_OK) {
      fail(self, status, &message);
      return false;
    }
  }
  return true;
}

static void advance_in_order(job *self, nn_pacer *pacer) {
  for (size_t i = 0; i < self->count && advance(self, &self->entries[i], 0, SIZE_MAX, pacer);) i++;
}

/* Drops the runs that it finishes. */
static void advance_until(job *self, double deadline, nn_pacer *pacer) {
  while (self->count > 0 && !self->token.stopped && nn_seconds() < deadline) {
    if (advance(self, self->entries, 0, 1, pacer)) self->entries++, self->count--;
  }
}

static bool rows_keep_threads_busier(const job *self, size_t runs) {
  const nn_trainer *trainer = self->trainer;
  const size_t blocks = trainer->method == NN_EXACT_ONLY ? 1 : trainer->fast_data.block_count;
  return runs == 1 || (2 * runs <= self->threads && blocks >= 8 * self->threads);
}

static void take_turns(void *context, size_t task, size_t thread, nn_pacer *pacer) {
  (void)task;
  job *self = context;
  const nn_problem *problem = &self->trainer->problem;
  const size_t rotating = nn_min_size(self->count, ROTATING_RUNS_A_THREAD * self->threads);
  const size_t in_order = self->count - rotating;
  const size_t steps = 1 + TURN_WORK / (STEP_WORK + problem->rows * nn_row_work(problem->layout));
  nn_algebra *algebra = &self->trainer->workers[thread]->exact.forward.algebra;
  algebra->pacer = pacer;
  for (size_t passed = 0; passed < 2 * rotating && !self->token.stopped &&
                          !rows_keep_threads_busier(self, self->unfinished);) {
    const size_t turn = atomic_fetch_add(&self->next_turn, 1);
    entry *own = &self->entries[turn < in_order ? turn : in_order + (turn - in_order) % rotating];
    passed++;
    if (atomic_exchange(&own->is_taken, true)) continue;
    passed = 0;
    if (advance(self, own, thread, turn < in_order ? SIZE_MAX : steps, pacer)) {
      self->unfinished--;
    } else {
      own->is_taken = false;
    }
  }
  algebra->pacer = NULL;
}

/* May leave the last few unfinished. */
static void share_runs(job *self, nn_pacer *pacer) {
  nn_trainer *trainer = self->trainer;
  size_t threads = 0;
  for (; threads < nn_min_size(self->threads, self->count) &&
         nn_trainer_fast_worker(trainer, threads);
       threads++) {
    trainer->workers[threads]->puts_off_last_steps = trainer->workers[0]->puts_off_last_steps;
  }
  self->unfinished = self->count;
  nn_pool *pool = nn_pool_start(threads, threads, take_turns, self, &self->token);
  if (pool) nn_pool_round(pool, pacer);
  nn_pool_stop(pool);
}

static void share_rows(job *self, nn_pacer *pacer) {
  nn_worker *worker = self->trainer->workers[0];
  bool has_work = false;
  for (size_t i = 0; i < self->count; i++) has_work |= can_go_on(&self->entries[i], worker);
  if (has_work && self->trainer->method != NN_EXACT_ONLY) {
    nn_fast_start_threads(&worker->fast, self->threads, &self->token, &worker->arena);
  }
  advance_in_order(self, pacer);
  nn_fast_stop_threads(&worker->fast);
}

static void share(job *self, nn_pacer *pacer) {
  const nn_trainer *trainer = self->trainer;
  const nn_layout *layout = trainer->problem.layout;
  nn_worker *worker = trainer->workers[0];
  /* Each thread that has a run has both passes to itself. */
  const nn_forward *exact = &worker->exact.forward;
  const bool is_large =
      nn_is_huge(layout, exact->block_rows) || layout->weight_count > MOST_WEIGHTS_A_THREAD;
  const bool has_blas = !nn_algebra_is_built_in(&exact->algebra);
  /* Threads would only queue for the BLAS. */
  const bool lives_on_blas = has_blas && trainer->method == NN_EXACT_ONLY;
  /* A run's last step needs the BLAS, whose own threads then spin on the cores that others need. */
  worker->puts_off_last_steps = has_blas && trainer->method == NN_FILTERED && self->count > 1;
  if (!is_large && !lives_on_blas && !rows_keep_threads_busier(self, self->count))
    share_runs(self, pacer);
  share_rows(self, pacer);
  if (!worker->puts_off_last_steps) return;
  worker->puts_off_last_steps = false;
  for (size_t i = 0; i < self->count; i++) advance(self, &self->entries[i], 0, 1, pacer);
  share_rows(self, pacer); /* for any run whose step proved not to be its last */
}

/* On wide, dense layers a tuned BLAS is as fast as the fast pass, whose bound is then all cost. A
 * few rows are enough to tell such a BLAS from the reference one. */
static bool exact_pass_is_as_fast(nn_trainer *trainer, nn_pacer *pacer) {
  enum { WIDE_UNITS = 64, WIDE_WEIGHTS_A_UNIT = 256, PROBED_ROWS = 16 };
  const nn_layout *layout = trainer->problem.layout;
  const nn_algebra *algebra = &trainer->workers[0]->exact.forward.algebra;
  const bool has_blas =
      !nn_algebra_is_built_in(algebra) && algebra->arithmetic.matprod != NN_MATPROD_INTERNAL;
  return has_blas && layout->sizes[1] >= WIDE_UNITS &&
         layout->weight_count >= WIDE_WEIGHTS_A_UNIT * layout->unit_count &&
         !nn_rounds_as_built_in(algebra, layout, PROBED_ROWS, pacer) &&
         !nn_count_sparse_inputs(&trainer->problem, &trainer->arena);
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
              .entries = nn_arena_take(&arena, run_count, sizeof(entry)),
              .count = run_count,
              .message = message};
  nn_pacer pacer = nn_pacer_begin(&self.token, &trainer->problem);
  self.threads =
      nn_problem_has_callback(&trainer->problem) ? 1 : nn_min_size(threads, NN_MAX_THREADS);
  /* Before the fast pass lays the data out, which takes as long as several steps. */
  if (self.threads == 1 && trainer->method == NN_FILTERED && !trainer->fast_data.problem &&
      nn_trainer_worker(trainer, 0) && exact_pass_is_as_fast(trainer, &pacer)) {
    trainer->method = NN_EXACT_ONLY;
  }
  if (arena.failed || !nn_trainer_fast_worker(trainer, 0)) {
    nn_arena_free(arena);
    return nn_fail_for_memory(message);
  }
  for (size_t i = 0; i < run_count; i++)
    self.entries[i] = (entry){.run = runs[i], .last_step = runs[i]->state.step + steps};

  self.threads == 1 ? advance_in_order(&self, &pacer)
                    : advance_until(&self, nn_seconds() + SECONDS_ALONE, &pacer);
  if (self.threads > 1 && self.count > 0 && !self.token.stopped) share(&self, &pacer);

  nn_arena_free(arena);
  if (self.is_unsound) return NN_UNSOUND;
  return self.token.stopped ? nn_fail_as_stopped(message) : NN_OK;
}

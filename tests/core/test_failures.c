/* Failed allocations and thread starts. The linker sends the core's calls here. */
#include "support.h"

#include <errno.h>
#include <pthread.h>

void *__real_calloc(size_t count, size_t size);
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

/* Of the main thread. Not _Thread_local, which MinGW implements with calloc. */
static _Atomic long allocations_left = -1;
static pthread_t main_thread;
__attribute__((constructor)) static void note_main_thread(void) { main_thread = pthread_self(); }
static bool threads_fail;

void *__wrap_calloc(size_t count, size_t size) {
  if (allocations_left < 0 || !pthread_equal(pthread_self(), main_thread) || allocations_left-- > 0)
    return __real_calloc(count, size);
  errno = ENOMEM;
  return NULL;
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
  return threads_fail ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}

static nn_status use_everything(const example *e, const nn_settings *settings, double *scratch,
                                fit *f) {
  nn_layout *layout;
  nn_summary summary;
  *f = (fit){0};
  nn_status status = nn_layout_create(2, &(double){3}, 1, 1, 1, &layout, &message);
  if (status == NN_OK)
    status = nn_layout_exclude(layout, &(double){1}, 1, false, NULL, 0, &message);
  nn_layout_free(layout);
  if (status == NN_OK) status = start_fit(e, settings, f);
  if (status == NN_OK) status = nn_train(f->network, f->runs, f->count, INFINITY, 2, &message);
  if (status == NN_OK)
    status =
        nn_describe(f->network, e->starts, scratch, scratch + e->problem.rows, &summary, &message);
  if (status == NN_OK)
    status = nn_predict(&e->problem, e->starts, (double *[]){NULL, NULL, scratch}, &message);
  return status;
}

/* The leak checker sees to it that each failure frees what came before. */
TEST(each_failed_allocation_is_reported_or_survived) {
  for (size_t repetitions = 1; repetitions <= 3; repetitions += 2) {
    example *e = make_example((recipe){.rows = 2500,
                                       .distinct_rows = 1500,
                                       .inputs = 12,
                                       .rare_inputs = 10,
                                       .outputs = 1,
                                       .hidden_count = 2,
                                       .hidden = {3, 2},
                                       .hidden_kind = NN_LOGISTIC,
                                       .repetitions = repetitions});
    double *scratch = nn_arena_matrix(&e->arena, e->problem.rows, 13);
    nn_settings settings = settings_for("sag", 12, "auto", "auto");
    settings.trace = NN_TRACE;
    fit expected = train(e, &settings, 1), f;
    long reported = 0;
    for (long nth = 0, failed = true; failed; nth++) {
      allocations_left = nth;
      nn_status status = use_everything(e, &settings, scratch, &f);
      failed = allocations_left < 0;
      allocations_left = -1;
      CHECK(status == NN_OK ? same_runs(e, expected, f) : status == NN_NO_MEMORY && failed);
      reported += status == NN_NO_MEMORY;
      free_fit(f);
    }
    CHECK(reported > 30);
    free_fit(expected), free_example(e);
  }
}

TEST(a_fit_goes_on_when_threads_cannot_start) {
  example *e = make_example((recipe){.rows = 9000,
                                     .inputs = 4,
                                     .outputs = 1,
                                     .hidden_count = 1,
                                     .hidden = {5},
                                     .hidden_kind = NN_LOGISTIC,
                                     .repetitions = 3});
  nn_settings settings = settings_for("rprop+", 100, "auto", "auto");
  fit alone = train(e, &settings, 1);
  threads_fail = true;
  fit refused = train(e, &settings, 4);
  threads_fail = false;
  CHECK(same_runs(e, alone, refused));
  free_fit(alone), free_fit(refused), free_example(e);
}

TEST(sizes_past_the_limits_are_refused_before_any_allocation) {
  const struct {
    size_t inputs;
    double hidden[2], repetitions;
    const char *named;
  } cases[] = {{4, {1e6, 1e6}, 1, "'hidden'"},
               {SIZE_MAX, {2, 2}, 1, "'hidden'"},
               {4, {1e300, 1e300}, 1, "'hidden'"},
               {4, {0.5, 2}, 1, "'hidden'"},
               {4, {NAN, 2}, 1, "'hidden'"},
               {4, {2, 0}, 1, "'hidden'"},
               {4, {2, 2}, 0, "'rep'"},
               {4, {2, 2}, 1e18, "'rep'"},
               {4, {1e3, 1e3}, 1e3, "'rep'"}};
  for (size_t i = 0; i < NN_COUNT(cases); i++) {
    nn_layout *layout;
    allocations_left = 0;
    nn_status status = nn_layout_create(cases[i].inputs, cases[i].hidden, 2, 1,
                                        cases[i].repetitions, &layout, &message);
    allocations_left = -1;
    CHECK(status == NN_INVALID && !layout && strstr(message.text, cases[i].named));
  }
  nn_arena arena = {0};
  CHECK(!nn_arena_matrix(&arena, SIZE_MAX / 2, 4) && arena.failed);
}

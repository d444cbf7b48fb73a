/* A round may last only microseconds, so threads spin between rounds, and sleep only once a wait is
 * long. Each starts at its own share of the tasks, whose data is in its cache, and then takes any
 * that are left, so a thread that a busy machine has not scheduled holds nobody up. */
#include "pool.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>

/* On a cache line of its own. */
typedef struct {
  _Alignas(64) atomic_size_t value;
} counter;

typedef struct {
  nn_pool *pool;
  size_t index;
  pthread_t thread;
} member;

struct nn_pool {
  counter round, finished_tasks;
  counter *claimed_in; /* the last round in which each task was taken */
  nn_arena arena;
  size_t threads, started, task_count;
  member *members;
  nn_task task;
  void *context;
  nn_cancel_token *token;
  fenv_t rounding; /* on Windows, a new thread would have shorter long doubles */
};

#define CLOSED SIZE_MAX

static bool try_task(nn_pool *pool, size_t round, size_t task, size_t thread, nn_pacer *pacer) {
  atomic_size_t *claimed_in = &pool->claimed_in[task].value;
  size_t before = round - 1;
  if (atomic_load(claimed_in) != before ||
      !atomic_compare_exchange_strong(claimed_in, &before, round)) {
    return false;
  }
  pool->task(pool->context, task, thread, pacer);
  return true;
}

static void work(nn_pool *pool, size_t round, size_t thread, nn_pacer *pacer) {
  size_t count = pool->task_count, done = 0;
  size_t first = thread * count / pool->threads, end = (thread + 1) * count / pool->threads;
  for (size_t task = first; task < end; task++) done += try_task(pool, round, task, thread, pacer);
  /* Backwards, until it meets each owner coming the other way. To look any further would take the
   * owner's flags out of its cache. */
  for (size_t i = 1; i < pool->threads; i++) {
    const size_t owner = (thread + i) % pool->threads;
    first = owner * count / pool->threads, end = (owner + 1) * count / pool->threads;
    while (end > first && try_task(pool, round, --end, thread, pacer)) done++;
  }
  if (done) atomic_fetch_add(&pool->finished_tasks.value, done);
}

static void *serve(void *argument) {
  member *self = argument;
  nn_pool *pool = self->pool;
  nn_pacer pacer = {.token = pool->token};
  fesetenv(&pool->rounding);
  for (size_t seen = 0, round, waits = 0; (round = atomic_load(&pool->round.value)) != CLOSED;) {
    if (round == seen) {
      nn_wait_a_little(waits++);
    } else {
      work(pool, seen = round, self->index, &pacer);
      waits = 0;
    }
  }
  return NULL;
}

/* In a virtual machine, Linux often queues a new thread behind its creator for some milliseconds,
 * although other cores are idle. Barring it from that core for a moment moves it at once. */
static void send_to_another_core(pthread_t thread) {
#if defined(__linux__) && !defined(__ANDROID__)
  cpu_set_t permitted;
  const int own = sched_getcpu();
  if (own < 0 || sched_getaffinity(0, sizeof permitted, &permitted) != 0) return;
  cpu_set_t others = permitted;
  CPU_CLR(own, &others);
  if (pthread_setaffinity_np(thread, sizeof others, &others) == 0)
    pthread_setaffinity_np(thread, sizeof permitted, &permitted);
#else
  (void)thread;
#endif
}

nn_pool *nn_pool_start(size_t threads, size_t task_count, nn_task task, void *context,
                       nn_cancel_token *token) {
  nn_arena arena = {0};
  counter *claimed_in = nn_arena_take(&arena, task_count, sizeof *claimed_in);
  member *members = nn_arena_take(&arena, threads, sizeof *members);
  nn_pool *pool = nn_arena_take(&arena, 1, sizeof *pool);
  if (!pool) {
    nn_arena_free(arena);
    return NULL;
  }
  *pool = (nn_pool){.claimed_in = claimed_in,
                    .arena = arena,
                    .threads = threads,
                    .task_count = task_count,
                    .members = members,
                    .task = task,
                    .context = context,
                    .token = token};
  fegetenv(&pool->rounding);
  for (; pool->started + 1 < threads; pool->started++) {
    member *next = &members[pool->started];
    *next = (member){.pool = pool, .index = pool->started + 1};
    if (pthread_create(&next->thread, NULL, serve, next) != 0) break;
    send_to_another_core(next->thread);
  }
  return pool;
}

void nn_pool_round(nn_pool *pool, nn_pacer *pacer) {
  size_t round = atomic_fetch_add(&pool->round.value, 1) + 1;
  work(pool, round, 0, pacer);
  for (size_t waits = 0; atomic_load(&pool->finished_tasks.value) != round * pool->task_count;) {
    waits = nn_serve_request(pool->token) ? 0 : waits + 1;
    nn_wait_a_little(waits);
    nn_pace(pacer, 20000); /* the front still gets polled */
  }
}

void nn_pool_stop(nn_pool *pool) {
  if (!pool) return;
  atomic_store(&pool->round.value, CLOSED);
  for (size_t i = 0; i < pool->started; i++) pthread_join(pool->members[i].thread, NULL);
  nn_arena_free(pool->arena);
}

#include "pace.h"

#include <sched.h>
#include <time.h>

static const double SECONDS_BETWEEN_POLLS = 0.05;
enum { WORK_BETWEEN_CLOCKS = 1000000 };

double nn_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

nn_pacer nn_vigil_begin(nn_vigil *vigil, const nn_problem *problem) {
  vigil->problem = problem;
  vigil->polled_at = nn_seconds();
  atomic_init(&vigil->stopped, false);
  atomic_init(&vigil->errand, NULL);
  return (nn_pacer){.vigil = vigil, .is_caller = true};
}

void nn_wait_a_little(size_t waits) {
  if (waits < 100) {
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
  } else if (waits < 2000) {
    sched_yield();
  } else {
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
  }
}

void nn_on_calling_thread(nn_pacer *pacer, void (*run)(void *), void *argument) {
  if (pacer->is_caller) {
    run(argument);
    return;
  }
  nn_errand errand = {run, argument, false}, *none = NULL;
  for (size_t waits = 0; !atomic_compare_exchange_weak(&pacer->vigil->errand, &none, &errand);
       none = NULL) {
    nn_wait_a_little(waits++);
  }
  for (size_t waits = 0; !atomic_load(&errand.done);) nn_wait_a_little(waits++);
}

bool nn_run_errand(nn_vigil *vigil) {
  nn_errand *errand = atomic_load(&vigil->errand);
  if (!errand) return false;
  errand->run(errand->argument);
  atomic_store(&vigil->errand, NULL);
  atomic_store(&errand->done, true);
  return true;
}

bool nn_pace(nn_pacer *pacer, size_t work) {
  nn_vigil *vigil = pacer->vigil;
  if (pacer->is_caller) nn_run_errand(vigil);
  if (atomic_load_explicit(&vigil->stopped, memory_order_relaxed)) return false;
  if (!pacer->is_caller || !vigil->problem->poll) return true;
  pacer->work += nn_fewer(work, WORK_BETWEEN_CLOCKS);
  if (pacer->work < WORK_BETWEEN_CLOCKS) return true;
  pacer->work = 0;
  if (nn_seconds() - vigil->polled_at < SECONDS_BETWEEN_POLLS) return true;
  if (!vigil->problem->poll(vigil->problem->poll_context)) atomic_store(&vigil->stopped, true);
  vigil->polled_at = nn_seconds();
  return !atomic_load(&vigil->stopped);
}

#include "pace.h"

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
  return (nn_pacer){.vigil = vigil, .is_caller = true};
}

bool nn_pace(nn_pacer *pacer, size_t work) {
  nn_vigil *vigil = pacer->vigil;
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

/* Lets long work be stopped: threads report the work they do, and the caller's polls the front. */
#ifndef NN_PACE_H
#define NN_PACE_H

#include "../base.h"

#include <stdatomic.h>

/* Shared by the threads of one call. */
typedef struct {
  const nn_problem *problem;
  double polled_at;
  atomic_bool stopped;
} nn_vigil;

/* One thread's own. */
typedef struct {
  nn_vigil *vigil;
  bool is_caller;
  size_t work; /* since the clock was last read */
} nn_pacer;

double nn_seconds(void);
nn_pacer nn_vigil_begin(nn_vigil *vigil, const nn_problem *problem);
/* Reports `work`, in the units of nn_row_work. False means stop. */
bool nn_pace(nn_pacer *pacer, size_t work);

#endif

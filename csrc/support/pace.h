/* What only the calling thread may do: poll the front, and use the host's libraries. Threads
 * report the work they do, and between pieces of it the calling thread sees to both. */
#ifndef NN_PACE_H
#define NN_PACE_H

#include "base.h"

#include <stdatomic.h>

typedef struct {
  void (*run)(void *argument);
  void *argument;
  atomic_bool done;
} nn_request;

/* Shared by the threads of one call. */
typedef struct {
  const nn_problem *problem;
  double polled_at;
  atomic_bool stopped;
  nn_request *_Atomic request;
} nn_cancel_token;

/* One thread's own. */
typedef struct {
  nn_cancel_token *token;
  bool is_caller;
  size_t work; /* since the clock was last read */
} nn_pacer;

double nn_seconds(void);
nn_pacer nn_pacer_begin(nn_cancel_token *token, const nn_problem *problem);
/* Reports `work`, in the units of nn_row_work. False means stop. */
bool nn_pace(nn_pacer *pacer, size_t work);

/* Has the calling thread run a function, and waits for it. */
void nn_on_calling_thread(nn_pacer *pacer, void (*run)(void *), void *argument);
/* For the calling thread. True if there was a request to run. */
bool nn_serve_request(nn_cancel_token *token);
/* One round of a wait that has lasted `waits` rounds: spins at first, and sleeps once it is long.
 */
void nn_wait_a_little(size_t waits);

#endif

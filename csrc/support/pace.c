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

nn_pacer nn_pacer_begin(nn_cancel_token *token, const nn_problem *problem) {
  token->problem = problem;
  token->polled_at = nn_seconds();
  atomic_init(&token->stopped, false);
  atomic_init(&token->request, NULL);
  return (nn_pacer){.token = token, .is_caller = true};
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
  nn_request request = {run, argument, false}, *none = NULL;
  for (size_t waits = 0; !atomic_compare_exchange_weak(&pacer->token->request, &none, &request);
       none = NULL) {
    nn_wait_a_little(waits++);
  }
  for (size_t waits = 0; !atomic_load(&request.done);) nn_wait_a_little(waits++);
}

bool nn_serve_request(nn_cancel_token *token) {
  nn_request *request = atomic_load(&token->request);
  if (!request) return false;
  request->run(request->argument);
  atomic_store(&token->request, NULL);
  atomic_store(&request->done, true);
  return true;
}

bool nn_pace(nn_pacer *pacer, size_t work) {
  nn_cancel_token *token = pacer->token;
  if (pacer->is_caller) nn_serve_request(token);
  if (atomic_load_explicit(&token->stopped, memory_order_relaxed)) return false;
  if (!pacer->is_caller || !token->problem->poll) return true;
  pacer->work += nn_min_size(work, WORK_BETWEEN_CLOCKS);
  if (pacer->work < WORK_BETWEEN_CLOCKS) return true;
  pacer->work = 0;
  if (nn_seconds() - token->polled_at < SECONDS_BETWEEN_POLLS) return true;
  if (!token->problem->poll(token->problem->poll_context)) atomic_store(&token->stopped, true);
  token->polled_at = nn_seconds();
  return !atomic_load(&token->stopped);
}

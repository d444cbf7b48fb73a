#ifndef NN_TRAINER_H
#define NN_TRAINER_H

#include "../evaluate/exact/exact_pass.h"
#include "../evaluate/fast/fast_pass.h"
#include "../optimise/run.h"

typedef enum {
  NN_EXACT_ONLY,
  NN_FILTERED, /* the fast pass, wherever its bound proves that the step is neuralnet's */
  NN_CHECKED,  /* likewise, with the exact pass run beside it to test the bound */
  NN_FAST_ONLY /* neuralnet has no such fit, so there are no bytes to match */
} nn_method;

/* What one thread needs to train runs. */
typedef struct {
  nn_arena arena;
  nn_exact_pass exact;
  nn_fast_pass fast;
  double *bound; /* for the free weights */

} nn_worker;

struct nn_trainer {
  nn_arena arena;
  nn_problem problem; /* with the arithmetic that is really used */
  const nn_kernel *kernel;
  size_t algorithm;
  nn_method method;
  double *targets; /* column-major */
  nn_fast_data fast_data;
  nn_worker *workers[NN_MAX_THREADS];
};

/* The worker of that number, made on first use; NULL for lack of memory. */
nn_worker *nn_trainer_worker(nn_trainer *trainer, size_t index);
/* Likewise, with the fast pass set up too, which only training needs. */
nn_worker *nn_trainer_fast_worker(nn_trainer *trainer, size_t index);

/* step.c: one evaluation, and the run's answer to it. */
nn_status nn_trainer_step(const nn_trainer *trainer, nn_worker *worker, nn_run *run,
                          nn_pacer *pacer, nn_message *message);

#endif

#ifndef NN_TRAINER_H
#define NN_TRAINER_H

#include "../evaluate/exact/exact_pass.h"
#include "../evaluate/fast/fast_pass.h"
#include "../model/scaling.h"
#include "../optimise/run.h"

typedef enum {
  NN_EXACT_ONLY,
  NN_FILTERED, /* the fast pass, wherever its bound proves that the step is neuralnet's */
  NN_CHECKED,  /* likewise, with the exact pass run beside it to test the bound */
  NN_FAST_ONLY /* neuralnet has no such fit, so there are no bytes to match */
} nn_method;

/* What one thread needs to train runs. */
typedef struct nn_worker {
  nn_arena arena;
  nn_exact_pass exact;
  nn_fast_pass fast;
  double *bound; /* for the free weights */
  double *uncentred_weights;
  bool puts_off_last_steps;
  struct nn_worker *validation; /* the same thread's, on the held-out rows */
} nn_worker;

struct nn_trainer {
  nn_arena arena;
  nn_arena views; /* the choice of rows and the scaling, which its three problems share */
  /* As training sees it: its own rows, in standard units, with the arithmetic really used. */
  nn_problem problem;
  nn_settings settings;
  const nn_kernel *kernel;
  bool in_neuralnet;
  nn_method method;
  double *targets; /* column-major */
  nn_scaling scaling;
  nn_trainer *validation; /* the held-out rows in the same units, or NULL */
  nn_trainer *whole;      /* every row in the data's units, for reports; often this one itself */
  nn_fast_data fast_data;
  double *offsets; /* NULL, or what centring has yet to take off each of its inputs */
  nn_worker *workers[NN_MAX_THREADS];
};

/* The two halves of nn_trainer_create. */
nn_status nn_check_training(const nn_problem *problem, const nn_settings *settings,
                            nn_message *message);
nn_status nn_trainer_new(const nn_problem *problem, const nn_settings *settings,
                         nn_trainer **trainer, nn_message *message);

/* The worker of that number, made on first use; NULL for lack of memory. */
nn_worker *nn_trainer_worker(nn_trainer *trainer, size_t index);
/* Likewise, with the fast pass set up too, which only training needs. */
nn_worker *nn_trainer_fast_worker(nn_trainer *trainer, size_t index);

/* uncentred.c: gives the problem for the fast pass, and sets any `offsets`. */
const nn_problem *nn_uncentre(nn_trainer *trainer);
/* These take weights to that problem, and its gradient back. */
const double *nn_uncentred_weights(const nn_trainer *trainer, const double *weights, double *room);
void nn_centre_gradient(const nn_trainer *trainer, double *gradient);

/* begin.c: turns standard normal draws into a start in the units of training. */
void nn_start_from_draws(const nn_trainer *trainer, double *weights, nn_arena *arena);

/* step.c: one evaluation, and the run's answer to it. */
nn_status nn_trainer_step(const nn_trainer *trainer, nn_worker *worker, nn_run *run,
                          nn_pacer *pacer, nn_message *message);
/* Evaluates on the one pass that the trainer uses alone, with the penalty. Gives the gradient of
 * every weight, or NULL if stopped. */
const double *nn_evaluate(const nn_trainer *trainer, nn_worker *worker, const double *weights,
                          double decay, nn_evaluation *evaluation, nn_pacer *pacer);

/* describe.c: leaves every row's outputs in the first worker's exact pass. `error` may be NULL. */
nn_status nn_trainer_error(nn_trainer *trainer, const double *weights, double *error,
                           nn_message *message);

/* diagnosis.c: fills in the report's cause. The outputs of `weights` are in hand. */
nn_status nn_diagnose(nn_trainer *trainer, const nn_run *run, const double *weights,
                      nn_report *report, nn_message *message);

/* folds.c: deals the rows out to folds, stratified by class or by the first target's size. */
bool nn_draw_folds(const nn_problem *problem, size_t fold_count, double seed, int32_t *fold_of_row);

#endif

/* The cross-validated loss: log loss for "ce", and otherwise the root of the mean squared error. */
#ifndef NN_FOLD_SCORES_H
#define NN_FOLD_SCORES_H

#include "trainer.h"

typedef struct {
  double loss, weight; /* both summed over a fold's rows */
} nn_fold_score;

const char *nn_measure_name(const nn_problem *problem);
/* Gives each target's mean over a trainer's rows, in its units. */
void nn_target_means(const nn_trainer *trainer, double *means);
/* Scores outputs for the fold's held-out rows, in its units. NULL stands for the training `means`.
 */
nn_fold_score nn_score_fold(const nn_trainer *fold, const double *means, const double *outputs);
/* Fills in the loss and its standard error. */
void nn_pool_scores(const nn_problem *problem, const nn_fold_score *scores, size_t count,
                    nn_candidate *candidate);

#endif

/* One network shape, trained in every fold at one decay after another. */
#ifndef NN_DECAY_PATH_H
#define NN_DECAY_PATH_H

#include "trainer.h"

typedef struct {
  const nn_problem *problem;
  nn_settings settings;
  const int32_t *fold_of_row;
  size_t fold_count;
  size_t nets_a_fold;   /* whose outputs are averaged, as the final fit's are */
  const double *decays; /* from large to small */
  size_t decay_count;
  bool may_end_early; /* once the loss is clearly rising */
  double seed;
  size_t threads;
} nn_path_plan;

/* Fills in a candidate for each decay that it tries, and counts them in `tried`. */
nn_status nn_follow_path(const nn_path_plan *plan, nn_candidate *candidates, size_t *tried,
                         double *constant_loss, nn_message *message);

#endif

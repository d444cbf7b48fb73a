/* A head is an output activation with a loss, which together settle the outputs' deltas. Each pass
 * has their arithmetic in a switch with no default. */
#ifndef NN_HEADS_H
#define NN_HEADS_H

#include "../support/base.h"

typedef enum {
  NN_HEAD_SOFTMAX,
  NN_HEAD_LOGISTIC_CE, /* the logistic's slope cancels against the error's */
  NN_HEAD_OTHER_CE,
  NN_HEAD_SQUARED,
  NN_HEAD_CUSTOM,
  NN_HEAD_COUNT
} nn_head_kind;

enum { NN_ANY_ELEMENTWISE = -1 };

typedef struct {
  nn_head_kind kind;
  nn_loss_kind loss;
  int activation; /* an nn_activation_kind, or NN_ANY_ELEMENTWISE */
  bool has_fast_pass;
  nn_status (*check_targets)(const nn_problem *problem, nn_message *message); /* optional */
} nn_head_traits;

/* NULL past the last. */
const nn_head_traits *nn_head_at(size_t index);
/* The first that fits, or NULL if the two do not go together. */
const nn_head_traits *nn_head_of(nn_activation_kind output, nn_loss_kind loss);

#endif

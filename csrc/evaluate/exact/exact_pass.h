/* The evaluation that has neuralnet's operations, in neuralnet's order. */
#ifndef NN_EXACT_PASS_H
#define NN_EXACT_PASS_H

#include "forward.h"

typedef struct {
  nn_forward forward;
  const double *targets; /* whole, and column-major */
  double *outputs;       /* likewise, of the last evaluation */
  double *log_outputs;   /* likewise, for softmax */
  double *gradient;
  double *layer_buffer; /* any one layer's weights */
  size_t evaluations;
  double *weights;  /* of the last nn_exact_evaluate */
  bool has_outputs; /* of those weights */
} nn_exact_pass;

/* Borrows `targets`. */
void nn_exact_init(nn_exact_pass *pass, const nn_problem *problem, nn_algebra algebra,
                   const double *targets, nn_arena *arena);
/* Takes the block from row `first` forward, and fills its rows of `outputs`. False if stopped. */
bool nn_exact_forward(nn_exact_pass *pass, const double *weights, size_t first, nn_pacer *pacer);
/* Then puts each layer's deltas in the place of its outputs and, unless it is NULL, adds to
 * `gradient`. */
bool nn_exact_backward(nn_exact_pass *pass, const double *weights, double *gradient,
                       nn_pacer *pacer);
/* Fills `outputs`. False if stopped. */
bool nn_exact_outputs(nn_exact_pass *pass, const double *weights, nn_pacer *pacer);
/* Fills `outputs` and `gradient`. False if stopped. */
bool nn_exact_evaluate(nn_exact_pass *pass, const double *weights, nn_pacer *pacer);

/* Whether `outputs` is still what nn_exact_evaluate made of these weights. */
bool nn_exact_has_outputs(const nn_exact_pass *pass, const double *weights);

/* loss.c. These two go by `outputs`. The first is false if stopped. */
bool nn_exact_error(const nn_exact_pass *pass, double *error);
double nn_exact_worst_miss(const nn_exact_pass *pass);
/* Replaces the block's outputs by their deltas. False if stopped. */
bool nn_exact_output_deltas(nn_exact_pass *pass);

/* generalized_weights.c: fills the rows of the block in hand. With several outputs and
 * hidden layers it needs `spare`, as large as the scratch. */
bool nn_exact_generalized_weights(nn_exact_pass *pass, const double *weights, double *spare,
                                  double *whole, nn_pacer *pacer);

#endif

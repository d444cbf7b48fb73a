/* The exact pass's way forward, which training, prediction and the generalized weights share. */
#ifndef NN_FORWARD_H
#define NN_FORWARD_H

#include "../../model/layout.h"
#include "../../support/pace.h"
#include "products.h"

/* The host's BLAS and callbacks get whole matrices. The built-in products go a block at a time. */
typedef struct {
  const nn_problem *problem;
  nn_algebra algebra;
  size_t block_rows;
  size_t first, rows; /* the block in hand */
  bool has_inputs;    /* the block's are in `values` */
  bool inputs_far_from_overflow;
  size_t tame_layers; /* the first so many have outputs from -1 to 1, with no NaN */
  /* A block of the widest layer, for the way back. On huge data it is the inputs' memory too. */
  double *scratch;
  double **values; /* for the inputs and then each layer: a column of ones, then the units */
  /* For the way back, and else NULL: */
  double **slopes;     /* of each layer that has a callback's activation */
  double *log_outputs; /* of softmax, which stay finite where its outputs underflow */
} nn_forward;

void nn_forward_init(nn_forward *forward, const nn_problem *problem, nn_algebra algebra,
                     bool goes_back, nn_arena *arena);
/* Switches between the products that it was made for and the built-in ones. */
void nn_forward_set_matprod(nn_forward *forward, nn_matprod matprod);
/* Takes the block that starts at row `first` through every layer. False if stopped. */
bool nn_forward_block(nn_forward *forward, const double *weights, size_t first, nn_pacer *pacer);

/* Brings the inputs in, if `scratch` has overwritten them or sparse ones were read in place. */
void nn_forward_restore_inputs(nn_forward *forward);

/* The block's inputs to layer l, with the column of ones. */
nn_matrix nn_forward_inputs(const nn_forward *forward, size_t l);
/* The block's outputs of layer l. */
double *nn_forward_outputs(const nn_forward *forward, size_t l);
/* Copies a matrix of the block to its rows of a whole one. */
void nn_forward_copy_rows(const nn_forward *forward, const double *block, size_t columns,
                          double *whole);
/* out = layer l's slopes x factors. `out` may be the factors, or the layer's outputs. */
void nn_forward_times_slope(const nn_forward *forward, size_t l, const double *factors,
                            double *out);

static inline const nn_activation *nn_activation_of(const nn_problem *problem, size_t l) {
  return l + 1 < problem->layout->layer_count ? &problem->hidden : &problem->output;
}

/* Copies layer l's weights to `out`, less their bias row. */
nn_matrix nn_without_bias(const nn_layout *layout, const double *weights, size_t l, double *out);

/* softplus.c. `out` may be the outputs or the factors. */
void nn_softplus(double *values, size_t count);
void nn_softplus_times_slope(const double *outputs, const double *factors, double *out,
                             size_t count);

/* softmax.c: replaces each row of sums by its shares, and writes their `logs` unless it is NULL. */
void nn_softmax(double *values, size_t rows, size_t columns, double *logs);
/* The slopes of one output's log-odds in each of the sums. */
void nn_softmax_log_odds_slopes(const double *logs, size_t rows, size_t columns, size_t output,
                                double *slopes);

#endif

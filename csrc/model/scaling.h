/* Training on standardised data, and the change of weights that hides it. */
#ifndef NN_SCALING_H
#define NN_SCALING_H

#include "problem.h"

/* A column's standard value is (x - centre) x factor. Its spread is 1 / factor, but both are 0 for
 * a constant one. */
typedef struct {
  double *centres, *factors, *spreads;
} nn_standardiser;

/* A side that is not scaled has NULLs. */
typedef struct {
  nn_standardiser inputs, targets;
} nn_scaling;

/* Measures the problem's rows, with their case weights. */
nn_scaling nn_scaling_of(const nn_problem *problem, nn_arena *arena);
/* These change a weight vector in place, so that the network computes the same function. */
void nn_weights_to_standard_units(const nn_scaling *scaling, const nn_layout *layout,
                                  double *weights);
void nn_weights_to_data_units(const nn_scaling *scaling, const nn_layout *layout, double *weights);

#endif

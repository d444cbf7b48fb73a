/* The vector code, compiled once for each instruction set from the headers beside this one. */
#ifndef NN_KERNEL_H
#define NN_KERNEL_H

#include "../../support/base.h"

#include "../fast/tile.h"

/* A matrix whose element (i, j) is values[i * row_step + j * column_step]. */
typedef struct {
  const double *values;
  size_t rows, columns, row_step, column_step;
} nn_view;

/* Gives each weight of a layer the bound NN_SLACK x its unit's x its input's size + underflow, or 0
 * where that product has a factor of 0. Lists those whose |gradient| is below margin x bound. */
typedef struct {
  size_t inputs, units;
  const double *gradient, *input_sizes, *unit_bounds;
  double underflow, margin;
  double *bounds;
  nn_weight_place *near;
} nn_spread;

typedef struct {
  const char *name;

  /* The fast pass. */
  void (*tile)(const nn_tile *tile);
  /* Adds each set of NN_SUM_LANES lanes to its sum. `lanes` has NN_SUM_LANES sets to spare. */
  void (*fold)(const double *lanes, size_t count, double *sums);
  double (*dot)(const double *a, const double *b, size_t count);
  /* sums += terms */
  void (*add)(const double *terms, double *sums, size_t count);
  /* The next three take arena arrays. This one may write up to a vector past `count`. */
  void (*scale)(const double *values, double factor, double *out, size_t count);
  bool (*is_in_envelope)(const double *weights, const double *envelope, size_t count);
  /* Returns how many weights are near. */
  size_t (*spread_bounds)(const nn_spread *job);

  /* The exact pass. The products round each term and add the terms in order, from 0. */
  /* out = a b, for a column-major `a` with b.rows columns. */
  void (*product)(const double *a, size_t rows, nn_view b, double *out, size_t out_step);
  /* sums += t(a) b, going on from the terms already there. */
  void (*add_crossproduct)(const double *a, size_t a_columns, const double *b, size_t b_columns,
                           size_t rows, double *sums);
  /* These two may read and write up to a vector past `count`, so they take arena arrays. */
  void (*logistic)(double *values, size_t count, bool exp_is_linear_near_zero);
  /* out = slope x factors, for logistic, tanh or relu units with the given outputs. */
  void (*times_slope)(nn_activation_kind kind, const double *outputs, const double *factors,
                      double *out, size_t count);

  /* These two do not. */
  void (*subtract)(const double *a, const double *b, double *out, size_t count);
  /* Whether every magnitude is below the limit; NaN is not. */
  bool (*all_below)(const double *values, size_t count, double limit);
} nn_kernel;

/* The kernel of that name, the best for "auto", or NULL if this processor lacks it. */
const nn_kernel *nn_kernel_named(const char *name);

#endif

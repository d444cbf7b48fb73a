/* The fast pass's unit of work: a few strips of rows, taken forward and back while in cache.
 * A strip of a matrix is its columns in turn, NN_STRIP rows of each, and a tile is its strips in
 * turn. The letters in the comments are those of docs/error-bound.md. */
#ifndef NN_TILE_H
#define NN_TILE_H

#include "../../support/base.h"

/* Row r is summed in lane r % NN_SUM_LANES whatever the vector width, so every kernel that has a
 * fused multiply-add gives the same bytes. */
enum {
  NN_STRIP = 32,
  NN_TILE_STRIPS = 4,
  NN_TILE_ROWS = NN_TILE_STRIPS * NN_STRIP,
  NN_SUM_LANES = 8
};

#define NN_ROUNDOFF 0x1p-53  /* u */
#define NN_QUANTUM 0x1p-1074 /* eta, the spacing of subnormal numbers */

/* A weight that gets a bound of its own. */
typedef struct {
  uint32_t input, unit;
} nn_watched;

/* What all threads know of a layer. */
typedef struct {
  size_t inputs; /* with the bias */
  size_t units, first_weight, first_unit;
  nn_activation_kind kind;
  const double *weights;
  double *rounding; /* r, for each unit */
  double *reach;    /* p, for each unit of a hidden layer */
  size_t first_watched, watched_count;
} nn_fast_layer;

typedef enum { NN_SQUARED_ERROR, NN_LOGISTIC_CROSS_ENTROPY, NN_SOFTMAX_CROSS_ENTROPY } nn_head;

typedef struct {
  size_t layer_count;
  nn_fast_layer *layers;
  nn_head head;
  bool error_only;
  /* With a bound the pass stands in for the exact one, and the error is not needed. */
  bool bounded;
  double delta_rounding; /* c */
  double sum_rounding;   /* gamma */
  nn_watched *watched;
} nn_fast_plan;

/* One thread's tiles of a layer. */
typedef struct {
  double *values;             /* a column of ones, then the units' outputs */
  double *deltas;             /* the slopes, until the way back */
  double *doubts;             /* D on the way forward, E on the way back */
  double drift[NN_TILE_ROWS]; /* F, which comes from the layer before */
} nn_tile_layer;

/* What tiles add up to. */
typedef struct {
  double *gradient;
  double *unit_bounds, *watched_bounds;
  double error, worst_miss, worst_drift;
} nn_tile_totals;

typedef struct {
  const nn_fast_plan *plan;
  size_t strips;
  const double *inputs;      /* a column of ones, then the inputs */
  const double *targets;     /* the targets, then the case weights: 0 in rows that pad a strip */
  const double *next_inputs; /* worth prefetching, or NULL */
  nn_tile_layer *layers;
  double *scratch;    /* a strip of the widest layer */
  double *lanes;      /* NN_SUM_LANES partial sums for each weight */
  double *unit_lanes; /* and for each unit's bound; they start at 0 */
  bool is_first;      /* so `lanes` is to be overwritten */
  nn_tile_totals *totals;
} nn_tile;

#endif

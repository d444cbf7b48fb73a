/* The fast pass's unit of work: a few strips of rows, taken forward and back while in cache.
 * A strip of a matrix is its columns in turn, NN_STRIP rows of each, and a tile is its strips in
 * turn. The letters in the comments are those of docs/error-bound.md. */
#ifndef NN_TILE_H
#define NN_TILE_H

#include "../../model/heads.h"

/* Row r is summed in lane r % NN_SUM_LANES whatever the vector width, so every kernel that has a
 * fused multiply-add gives the same bytes. */
enum { NN_STRIP = 32, NN_SUM_LANES = 8, NN_MOST_TILE_STRIPS = 12 };

/* Every matrix has a column before its own: the ones that go with the bias, if nothing else. */
static inline size_t nn_strip_size(size_t columns) { return (columns + 1) * NN_STRIP; }

/* A length in whole vectors of any kernel. */
static inline size_t nn_padded(size_t count) {
  return nn_divide_up(count, NN_SUM_LANES) * NN_SUM_LANES;
}

/* Turns `count` columns of `length` values, `from_step` apart, into columns `to_step` apart. */
static inline void nn_transpose(const double *restrict from, size_t from_step, size_t count,
                                size_t length, double *restrict to, size_t to_step) {
  for (size_t first = 0; first < length; first += NN_STRIP) {
    const size_t end = nn_min_size(first + NN_STRIP, length);
    for (size_t j = 0; j < count; j++) {
      for (size_t i = first; i < end; i++) to[j + i * to_step] = from[i + j * from_step];
    }
  }
}

/* How many of those left to take next. Equal shares keep more sums in flight than full ones and a
 * thin remainder. */
static inline size_t nn_next_share(size_t left, size_t most) {
  return left <= most ? left : left < 2 * most ? (left + 1) / 2 : most;
}

typedef struct {
  uint32_t input, unit;
} nn_weight_place;

/* In place of an input that is 0 throughout a tile. */
#define NN_ABSENT UINT32_MAX

/* An input that is not 0, by its column and row in a strip. */
typedef struct {
  double value;
  uint32_t input, row;
} nn_entry;

/* What all threads know of a layer. */
typedef struct {
  size_t inputs; /* with the bias */
  size_t units, first_weight, first_unit;
  nn_activation_kind kind;
  const double *weights;
  const double *forward_weights; /* the same, or with a bound those that give y */

  /* For the bound. */
  const double *envelope;         /* W, laid out as the weights are */
  const double *reach;            /* p, for each input but the bias; not in the first layer */
  bool is_wide;                   /* so that p stands in for W by rows too */
  const double *rounding;         /* r, for each unit */
  const nn_weight_place *watched; /* the weights that get a bound of their own */
  size_t watched_count;
} nn_fast_layer;

/* What a pass can find. A gradient without the error stands in for the exact pass's. */
enum { NN_ERROR = 1, NN_GRADIENT = 2, NN_UNIT_BOUNDS = 4, NN_WATCHED_BOUNDS = 8 };

/* The tiers of the bound, from the cheapest. */
typedef enum { NN_NO_BOUND, NN_COARSE, NN_RELATIVE, NN_BY_ROWS } nn_tier;

/* The relative tier's numbers, which hold as long as the envelope does. */
typedef struct {
  double *drifts;       /* the largest rho of each layer */
  double *unit_factors; /* take each unit's sums to bounds */
  double margin;        /* K */
  double linear_size;   /* the t of a linear output */
  bool holds;
} nn_relative_terms;

typedef struct {
  size_t layer_count;
  nn_fast_layer *layers;
  nn_head_kind head;
  unsigned wants;
  nn_tier tier;
  const nn_relative_terms *relative;
  double *transposed_weights; /* of the first layer, for sparse inputs */
  double *ones;               /* as many as the widest layer has inputs, but for the first */
  double delta_underflow;
  double rounding_share; /* c */
} nn_fast_plan;

/* With ce, the logistic's slope cancels against the error's. */
static inline bool nn_output_has_slope(const nn_fast_plan *plan) {
  return plan->layers[plan->layer_count - 1].kind != NN_LINEAR && plan->head == NN_HEAD_SQUARED;
}

/* One thread's tiles of a layer. */
typedef struct {
  double *values;       /* a column of ones, then the units' outputs */
  double *deltas;       /* which may take the place of the outputs */
  double *spare;        /* for slopes that do not follow from the outputs, and work in hand */
  double *doubts;       /* D, or the relative tier's t - s */
  double *delta_doubts; /* E, or t R; they may take the place of the doubts */
  double input_doubt;   /* theta, which no D of the layer before exceeds */
} nn_tile_layer;

/* What tiles add up to. */
typedef struct {
  _Alignas(64) double *gradient; /* threads write to neighbouring totals */
  double *transposed_gradient;   /* of the first layer, for sparse inputs */
  double *unit_bounds;
  double *watched_bounds;   /* in the order of each layer's list, from its first weight on */
  double error, worst_miss; /* without a bound */
  double summed_misses, worst_drift; /* with one; each row adds its largest miss */
} nn_tile_totals;

typedef struct {
  const nn_fast_plan *plan;
  size_t strips;
  const double *inputs;           /* a column of ones, then the inputs */
  const nn_entry *const *entries; /* or these: each strip's, by input, and where the last ends */
  const double *targets; /* the case weights, 0 in rows that pad a strip, then the targets */
  nn_tile_layer *layers;
  nn_tile_totals *totals;
  double *transposed_strip;
  double *row_doubts; /* a tile of one column: a sum of D or E, or R */
  double *unit_lanes; /* NN_SUM_LANES partial sums of each unit's bound */
} nn_tile;

#endif

/* What the bounds on the deltas of all layers have in common. */
#ifndef NN_FAST_DELTAS_H
#define NN_FAST_DELTAS_H

#include "../fast/bound_constants.h"
#include "fast_activations.h"
#include "fast_products.h"

/* GROUP_ROWS rows of one unit. Each factor of its delta is within its doubt of the exact pass's. */
typedef struct {
  vec slope[GROUP], slope_doubt[GROUP], back[GROUP], back_doubt[GROUP];
} delta_factors;

/* Stores the deltas and their doubts E at `at`. Returns the rows' share of the unit's bound. */
INLINE vec store_bounded_deltas(const delta_factors *in, const nn_tile_layer *own, size_t at,
                                vec underflow) {
  vec shares[GROUP];
  NN_UNROLLED (k, GROUP) {
    vec delta = in->slope[k] * in->back[k];
    /* U: if this rounds to 0, so do both deltas. */
    vec most = (in->slope[k] + in->slope_doubt[k]) * (magnitude(in->back[k]) + in->back_doubt[k]);
    vec doubt = only(most != 0, (most - magnitude(delta)) + underflow);
    shares[k] = multiply_add(most, splat(own->input_doubt), doubt);
    store(own->deltas + at + k * LANES, delta);
    store(own->delta_doubts + at + k * LANES, doubt);
  }
  return sum_of_group(shares);
}

/* The relative tier keeps each row's R in one column. */
INLINE double *row_sizes(const nn_tile *tile, size_t strip) {
  return tile->row_doubts + strip * nn_strip_size(1) + NN_STRIP;
}

/* The 1 covers underflow in the deltas, and keeps the tier's own products clear of it. */
INLINE vec row_size_of(vec sum) { return only(sum != 0, sum + 1); }

#endif

/* The parts of the error bound that do not depend on the row: the weights' envelope, and what
 * follows from it. */
#ifndef NN_ENVELOPE_H
#define NN_ENVELOPE_H

#include "bound.h"

/* m, for each input of layer l. */
static inline const double *nn_input_sizes(const nn_fast_pass *pass, size_t l) {
  return l == 0 ? pass->data->largest_inputs : pass->plan.ones;
}

/* Gives the pass these weights and the run's envelope, drawn again if one of them has left it. */
void nn_cover_weights(nn_fast_pass *pass, nn_bound_state *state, const double *weights);
/* Makes the coarse bounds hold for the misses of the pass just made. */
void nn_update_coarse_bounds(const nn_fast_pass *pass, nn_bound_state *state);

#endif

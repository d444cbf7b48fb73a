/* The fast pass over one tile. */
#include "fast_backward.h"
#include "fast_bound.h"
#include "fast_error.h"
#include "fast_forward.h"
#include "fast_gradient.h"
#include "fast_output_deltas.h"

INLINE void go_back(const nn_tile *tile, size_t l) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  if (l + 1 < tile->plan->layer_count) find_hidden_deltas(tile, l);
  if (l == 0 && tile->entries) {
    add_sparse_gradient(tile);
    return;
  }
  add_gradient(&(gradient_product){.in = layer_inputs(tile, l),
                                   .deltas = tile->layers[l].deltas + NN_STRIP,
                                   .inputs = layer->inputs,
                                   .units = layer->units,
                                   .strips = tile->strips,
                                   .lanes = tile->plan->wants & NN_ERROR ? NN_SUM_LANES : LANES,
                                   .sums = tile->totals->gradient + layer->first_weight});
}

FUNCTION void run_tile(const nn_tile *tile) {
  const nn_fast_plan *plan = tile->plan;
  if (plan->wants & (NN_ERROR | NN_GRADIENT)) {
    for (size_t l = 0; l < plan->layer_count; l++) forward(tile, l);
    plan->wants &NN_ERROR ? add_error(tile) : find_output_deltas(tile);
  }
  for (size_t l = plan->layer_count; l-- > 0;) {
    if (plan->wants & NN_GRADIENT) go_back(tile, l);
    if (plan->wants & NN_WATCHED_BOUNDS && plan->layers[l].watched_count)
      add_watched_bounds(tile, l);
  }
}

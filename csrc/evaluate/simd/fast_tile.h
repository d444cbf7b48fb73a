/* The fast pass over one tile. */
#include "fast_backward.h"
#include "fast_error.h"
#include "fast_forward.h"

FUNCTION void run_tile(const nn_tile *tile) {
  const nn_fast_plan *plan = tile->plan;
  for (size_t l = 0; l < plan->layer_count; l++) forward(tile, l);
  if (!plan->bounded) add_error(tile);
  if (plan->error_only) return;

  doubt_sums sums;
  for (size_t l = plan->layer_count; l-- > 0;) {
    const nn_fast_layer *layer = &plan->layers[l];
    const double *in = layer_inputs(tile, l);
    sums.units = tile->unit_lanes + layer->first_unit * NN_SUM_LANES;
    find_deltas(tile, l, &sums);
    add_gradient(&(gradient_job){.in = in,
                                 .deltas = tile->layers[l].deltas,
                                 .inputs = layer->inputs,
                                 .units = layer->units,
                                 .strips = tile->strips,
                                 .lanes = tile->lanes + layer->first_weight * NN_SUM_LANES,
                                 .overwrite = tile->is_first,
                                 .prefetch = l == 0 ? tile->next_inputs : NULL});
    for (size_t i = 0, at = layer->first_watched; i < layer->watched_count; i++, at++) {
      tile->totals->watched_bounds[at] += watched_bound(tile, l, in, plan->watched[at]);
    }
  }
}

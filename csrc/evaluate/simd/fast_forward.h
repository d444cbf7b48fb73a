/* A tile's way forward through one layer. */
#include "fast_doubts.h"
#include "fast_sparse.h"

/* Turns sums into outputs. */
INLINE void activate_tile(const nn_tile *tile, size_t l, const nn_activation_kind kind) {
  const nn_tile_layer own = tile->layers[l];
  const size_t step = nn_strip_size(tile->plan->layers[l].units), end = tile->strips * step;
  for (size_t strip = 0; strip < end; strip += step) {
    for (size_t at = strip + NN_STRIP; at < strip + step; at += GROUP_ROWS) {
      vec z[GROUP], values[GROUP], slopes[GROUP];
      NN_UNROLLED (k, GROUP) z[k] = load(own.values + at + k * LANES);
      fast_activate(kind, z, values, slopes);
      NN_UNROLLED (k, GROUP) {
        store(own.values + at + k * LANES, values[k]);
        if (!has_plain_slope(kind)) store(own.spare + at + k * LANES, slopes[k]);
      }
    }
  }
}

APART void activate_without_bound(const nn_tile *tile, size_t l) {
  switch (tile->plan->layers[l].kind) {
    case NN_LOGISTIC:
      activate_tile(tile, l, NN_LOGISTIC);
      break;
    case NN_TANH:
      activate_tile(tile, l, NN_TANH);
      break;
    case NN_RELU:
      activate_tile(tile, l, NN_RELU);
      break;
    case NN_SOFTPLUS:
      activate_tile(tile, l, NN_SOFTPLUS);
      break;
    case NN_LINEAR:
      if (l + 1 < tile->plan->layer_count) activate_tile(tile, l, NN_LINEAR);
      break;
    case NN_SOFTMAX: /* the head applies it */
    case NN_CUSTOM:  /* only the exact pass calls back */
      break;
  }
}

INLINE void forward(const nn_tile *tile, size_t l) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  if (l == 0 && tile->entries) {
    sparse_forward(tile);
  } else {
    multiply_forward(&(forward_product){.in = layer_inputs(tile, l),
                                        .weights = layer->forward_weights + 1,
                                        .starts = layer->forward_weights,
                                        .terms = layer->inputs - 1,
                                        .units = layer->units,
                                        .weight_step = layer->inputs,
                                        .start_step = layer->inputs,
                                        .out = tile->layers[l].values},
                     tile->strips);
  }
  tile->plan->tier == NN_NO_BOUND ? activate_without_bound(tile, l) : activate_with_bound(tile, l);
}

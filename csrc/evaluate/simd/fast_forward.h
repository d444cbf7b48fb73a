/* A tile's way forward through one layer. */
#include "fast_activations.h"
#include "fast_products.h"

INLINE const double *layer_inputs(const nn_tile *tile, size_t l) {
  return l == 0 ? tile->inputs : tile->layers[l - 1].values;
}

INLINE void activate_tile(const nn_tile *tile, size_t l, const nn_activation_kind kind,
                          const bool bounded) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  const nn_tile_layer *own = &tile->layers[l];
  const size_t units = layer->units;
  const bool is_hidden = l + 1 < tile->plan->layer_count;
  vec worst_drift = {0};
  for (size_t strip = 0; strip < tile->strips && kind != NN_LINEAR && kind != NN_RELU; strip++) {
    fast_exponentials(kind, own->values + (strip * (units + 1) + 1) * NN_STRIP,
                      own->deltas + strip * units * NN_STRIP, units * NN_STRIP);
  }
  for (size_t row = 0; row < tile->strips * NN_STRIP; row += GROUP_ROWS) {
    size_t strip = row / NN_STRIP, at = strip * units * NN_STRIP + row % NN_STRIP;
    double *values = own->values + at + (strip + 1) * NN_STRIP;
    double *slopes = own->deltas + at, *doubts = bounded ? own->doubts + at : NULL;
    vec passed_on[GROUP] = {0};
    for (size_t j = 0; j < units; j++) {
      vec z[GROUP], half[GROUP], drift[GROUP] = {0};
      activated out;
      NN_UNROLLED (k, GROUP) {
        z[k] = load(values + j * NN_STRIP + k * LANES);
        half[k] = load(slopes + j * NN_STRIP + k * LANES);
        if (bounded) drift[k] = load(own->drift + row + k * LANES) + layer->rounding[j];
      }
      fast_activate(kind, z, half, drift, &out);
      NN_UNROLLED (k, GROUP) {
        store(values + j * NN_STRIP + k * LANES, out.value[k]);
        store(slopes + j * NN_STRIP + k * LANES, out.slope[k]);
        if (!bounded) continue;
        store(doubts + j * NN_STRIP + k * LANES, out.doubt[k]);
        passed_on[k] = multiply_add(out.doubt[k], splat(layer->reach[j]), passed_on[k]);
      }
    }
    if (!bounded || !is_hidden) continue;
    NN_UNROLLED (k, GROUP) {
      store(tile->layers[l + 1].drift + row + k * LANES, passed_on[k]);
      worst_drift = higher(passed_on[k], worst_drift);
    }
  }
  if (bounded && is_hidden) {
    tile->totals->worst_drift = nn_max(tile->totals->worst_drift, highest_lane(worst_drift));
  }
}

FUNCTION void forward(const nn_tile *tile, size_t l) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  const nn_view weights = {layer->weights, layer->inputs, layer->units, 1, layer->inputs};
  for (size_t strip = 0; strip < tile->strips; strip++) {
    combine(layer_inputs(tile, l) + strip * layer->inputs * NN_STRIP, &weights,
            tile->layers[l].values + (strip * (layer->units + 1) + 1) * NN_STRIP);
  }
  const bool bounded = tile->plan->bounded;
  switch (layer->kind) {
    case NN_LINEAR:
      bounded ? activate_tile(tile, l, NN_LINEAR, true) : activate_tile(tile, l, NN_LINEAR, false);
      break;
    case NN_LOGISTIC:
      bounded ? activate_tile(tile, l, NN_LOGISTIC, true)
              : activate_tile(tile, l, NN_LOGISTIC, false);
      break;
    case NN_TANH:
      bounded ? activate_tile(tile, l, NN_TANH, true) : activate_tile(tile, l, NN_TANH, false);
      break;
    case NN_RELU:
      activate_tile(tile, l, NN_RELU, false);
      break;
    case NN_SOFTPLUS:
      activate_tile(tile, l, NN_SOFTPLUS, false);
      break;
    case NN_SOFTMAX: /* the head applies it */
    case NN_CUSTOM:  /* only the exact pass calls back */
      break;
  }
}

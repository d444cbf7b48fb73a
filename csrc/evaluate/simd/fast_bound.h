/* The bounds of single weights. */
#include "../fast/bound_constants.h"
#include "fast_products.h"
#include "fast_sparse.h"

INLINE double watched_scale(nn_tier tier) { return tier == NN_RELATIVE ? 1 : NN_WATCHED_SCALE; }

/* In lanes, the sum over the tile's rows of |a| E + D (|delta| + E), times NN_WATCHED_SCALE; or the
 * relative tier's (a + t - s) t R. */
INLINE vec watched_bound(const nn_tile *tile, size_t l, nn_weight_place place, const nn_tier tier,
                         const bool input_is_exact) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  const nn_tile_layer *own = &tile->layers[l];
  const double *in = layer_inputs(tile, l);
  /* The error of tanh is not relative to it, so that tier takes the ones. */
  if (tier == NN_RELATIVE && !input_is_exact && layer[-1].kind == NN_TANH) place.input = 0;
  vec sums[GROUP] = {0};
  for (size_t strip = 0; strip < tile->strips; strip++) {
    const size_t from = (strip * layer->inputs + place.input) * NN_STRIP;
    const size_t to = strip * nn_strip_size(layer->units) + (1 + place.unit) * NN_STRIP;
    NN_UNROLLED (k, NN_STRIP / LANES) {
      vec doubt = watched_scale(tier) * load(own->delta_doubts + to + k * LANES),
          *sum = &sums[k % GROUP];
      *sum = multiply_add(magnitude(load(in + from + k * LANES)), doubt, *sum);
      if (input_is_exact) continue;
      vec most = tier == NN_RELATIVE ? doubt
                                     : multiply_add(magnitude(load(own->deltas + to + k * LANES)),
                                                    splat(NN_WATCHED_SCALE), doubt);
      *sum = multiply_add(load(own[-1].doubts + from + k * LANES), most, *sum);
    }
  }
  return sum_of_group(sums);
}

INLINE void watch_layer(const nn_tile *tile, size_t l, const nn_tier tier) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  double *bounds = tile->totals->watched_bounds + layer->first_weight;
  for (size_t i = 0; i < layer->watched_count; i++) {
    const nn_weight_place place = layer->watched[i];
    if (place.input == NN_ABSENT) continue;
    bounds[i] += l > 0           ? sum_of_lanes(watched_bound(tile, l, place, tier, false))
                 : tile->entries ? sparse_watched_bound(tile, place, watched_scale(tier))
                                 : sum_of_lanes(watched_bound(tile, 0, place, tier, true));
  }
}

FUNCTION void add_watched_bounds(const nn_tile *tile, size_t l) {
  tile->plan->tier == NN_RELATIVE ? watch_layer(tile, l, NN_RELATIVE)
                                  : watch_layer(tile, l, NN_BY_ROWS);
}

FUNCTION size_t spread_bounds(const nn_spread *job) {
  const nn_spread own = *job;
  vec first_indices;
  NN_UNROLLED (lane, LANES) first_indices[lane] = lane;
  size_t count = 0;
  for (size_t j = 0, at = 0; j < own.units; j++, at += own.inputs) {
    const vec factor = splat(NN_SLACK * own.unit_bounds[j]);
    const vec underflow = only(factor != 0, splat(own.underflow));
    vec indices = first_indices;
    for (size_t i = 0; i < own.inputs; i += LANES, indices += LANES) {
      vec size = only(indices < (double)own.inputs, load(own.input_sizes + i));
      vec bound = only(size != 0, multiply_add(size, factor, underflow));
      store(own.bounds + at + i, bound);
      vec gradient = magnitude(load(own.gradient + at + i));
      unsigned near = LANES_BELOW(gradient, own.margin * bound);
      for (; near; near &= near - 1) {
        own.near[count++] = (nn_weight_place){(uint32_t)i + __builtin_ctz(near), (uint32_t)j};
      }
    }
  }
  return count;
}

FUNCTION void scale_terms(const double *values, double factor, double *out, size_t count) {
  for (size_t i = 0; i < count; i += LANES) store(out + i, factor * load(values + i));
}

FUNCTION bool is_in_envelope(const double *weights, const double *envelope, size_t count) {
  unsigned outside = 0;
  for (size_t i = 0; i < count; i += LANES) {
    outside |= LANES_BELOW(load(envelope + i), NN_SLACK * magnitude(load(weights + i)));
  }
  return !outside;
}

FUNCTION double dot_product(const double *a, const double *b, size_t count) {
  vec sums = {0};
  size_t i = 0;
  for (; i + LANES <= count; i += LANES) sums = multiply_add(load(a + i), load(b + i), sums);
  double sum = i ? sum_of_lanes(sums) : 0;
  for (; i < count; i++) sum += a[i] * b[i];
  return sum;
}

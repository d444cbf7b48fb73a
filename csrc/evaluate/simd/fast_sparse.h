/* The first layer's products for inputs that are nearly all 0. Their lanes run over the units, so
 * the layer's weights and gradient are transposed, and so is each strip on its way in and out. */
#ifndef NN_FAST_SPARSE_H
#define NN_FAST_SPARSE_H

#include "vector.h"

/* to += factor x from, and a few elements beyond. */
INLINE void add_multiple(double factor, const double *from, double *to, size_t count) {
  for (size_t j = 0; j < count; j += LANES)
    store(to + j, multiply_add(splat(factor), load(from + j), load(to + j)));
}

FUNCTION void sparse_forward(const nn_tile *tile) {
  const size_t units = tile->plan->layers->units, width = nn_padded(units);
  const double *weights = tile->plan->transposed_weights;
  double *rows = tile->transposed_strip;
  for (size_t strip = 0; strip < tile->strips; strip++) {
    memset(rows, 0, NN_STRIP * width * sizeof *rows);
    for (const nn_entry *entry = tile->entries[strip], *end = tile->entries[strip + 1]; entry < end;
         entry++) {
      add_multiple(entry->value, weights + entry->input * width, rows + entry->row * width, units);
    }
    nn_transpose(rows, width, NN_STRIP, units,
                 tile->layers->values + strip * nn_strip_size(units) + NN_STRIP, NN_STRIP);
  }
}

FUNCTION void add_sparse_gradient(const nn_tile *tile) {
  const size_t units = tile->plan->layers->units, width = nn_padded(units);
  double *rows = tile->transposed_strip, *gradient = tile->totals->transposed_gradient;
  for (size_t strip = 0; strip < tile->strips; strip++) {
    nn_transpose(tile->layers->deltas + strip * nn_strip_size(units) + NN_STRIP, NN_STRIP, units,
                 NN_STRIP, rows, width);
    for (const nn_entry *entry = tile->entries[strip], *end = tile->entries[strip + 1]; entry < end;
         entry++) {
      add_multiple(entry->value, rows + entry->row * width, gradient + entry->input * width, units);
    }
  }
}

/* The first entry whose input is at least this one. */
INLINE const nn_entry *find_input(const nn_entry *first, const nn_entry *end, uint32_t input) {
  while (first < end) {
    const nn_entry *middle = first + (end - first) / 2;
    middle->input < input ? (first = middle + 1) : (end = middle);
  }
  return first;
}

/* The sum over the tile's rows of |input| E, times `scale`. */
FUNCTION double sparse_watched_bound(const nn_tile *tile, nn_weight_place place, double scale) {
  const size_t step = nn_strip_size(tile->plan->layers->units);
  double sum = 0;
  for (size_t strip = 0; strip < tile->strips; strip++) {
    const double *doubts = tile->layers->delta_doubts + strip * step + (1 + place.unit) * NN_STRIP;
    const nn_entry *end = tile->entries[strip + 1],
                   *entry = find_input(tile->entries[strip], end, place.input);
    for (; entry < end && entry->input == place.input; entry++) {
      sum += fabs(entry->value) * (scale * doubts[entry->row]);
    }
  }
  return sum;
}

#endif

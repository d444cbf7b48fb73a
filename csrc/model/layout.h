#ifndef NN_LAYOUT_H
#define NN_LAYOUT_H

#include "../support/base.h"

/* Layer l, from 0, maps sizes[l] inputs to sizes[l + 1] units. */
struct nn_layout {
  nn_arena arena;
  size_t layer_count, weight_count, free_count, repetitions;
  size_t unit_count, widest; /* inputs apart */
  size_t *sizes;
  size_t *first_weight, *first_unit; /* of each layer */
  bool *fixed;
  bool *unpenalised; /* the biases and the fixed weights */
  double *constants; /* NULL while no weight is fixed */
};

static inline size_t nn_output_count(const nn_layout *layout) {
  return layout->sizes[layout->layer_count];
}

/* A measure of the work on one row, in multiply-adds; an activation counts as several. */
static inline size_t nn_row_work(const nn_layout *layout) {
  return layout->weight_count + 25 * layout->unit_count;
}

/* Whether this many rows of every layer take so much memory that it must be spent with care. */
static inline bool nn_is_huge(const nn_layout *layout, size_t rows) {
  return rows > (1 << 22) / (layout->sizes[0] + layout->unit_count);
}

#endif

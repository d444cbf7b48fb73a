/* Reads and moves the rows of packed data. */
#ifndef NN_PACKED_ROWS_H
#define NN_PACKED_ROWS_H

#include "fast_pass.h"

/* A matrix in strips. */
typedef struct {
  double *values;
  size_t columns; /* with the one before its own */
} packed;

static inline packed inputs_of(const nn_fast_data *data) {
  return (packed){data->inputs, data->problem->layout->sizes[0] + 1};
}

static inline packed targets_of(const nn_fast_data *data) {
  return (packed){data->targets, nn_output_count(data->problem->layout) + 1};
}

static inline double *cell(packed matrix, size_t row, size_t column) {
  return matrix.values + (row / NN_STRIP * matrix.columns + column) * NN_STRIP + row % NN_STRIP;
}

static inline void pick_rows(packed matrix, size_t strips, const uint32_t *rows, size_t count,
                             nn_arena *spare) {
  const packed old = {nn_arena_matrix(spare, strips * NN_STRIP, matrix.columns), matrix.columns};
  if (!old.values) return;
  memcpy(old.values, matrix.values, strips * NN_STRIP * matrix.columns * sizeof(double));
  for (size_t row = 0; row < nn_divide_up(count, NN_STRIP) * NN_STRIP; row++) {
    const double *from = cell(old, rows[nn_min_size(row, count - 1)], 0);
    double *to = cell(matrix, row, 0);
    for (size_t j = 0; j < matrix.columns; j++) to[j * NN_STRIP] = from[j * NN_STRIP];
  }
}

/* Leaves just these rows, in this order, padded as ever with the last one at a weight of 0. */
static inline void keep_rows(nn_fast_data *data, const uint32_t *rows, size_t count,
                             nn_arena *spare) {
  pick_rows(inputs_of(data), data->strips, rows, count, spare);
  pick_rows(targets_of(data), data->strips, rows, count, spare);
  data->rows = count;
  data->strips = nn_divide_up(count, NN_STRIP);
  for (size_t row = count; row < data->strips * NN_STRIP; row++)
    *cell(targets_of(data), row, 0) = 0;
}

/* Frees a helper's own memory, and passes its failure on. */
static inline void finish(nn_arena spare, nn_arena *arena) {
  arena->failed |= spare.failed;
  nn_arena_free(spare);
}

#endif

/* Centring would fill in the zeros that the fast pass skips. So where inputs are mostly 0, that
 * pass reads them stretched alone, and their centres go into the first layer's biases. The choice
 * rests on the values, so a sparse matrix and its dense copy give the same bytes. */
#include "trainer.h"

#include "../support/table.h"

enum { SAMPLED_ROWS = 64, LEAST_VALUES_AN_ENTRY = 6 };

static bool is_mostly_zero(const nn_problem *problem, double *row) {
  const size_t columns = problem->layout->sizes[0], rows = nn_min_size(SAMPLED_ROWS, problem->rows);
  size_t entries = 0;
  for (size_t i = 0; i < rows; i++) {
    nn_table_copy(problem->inputs, i * (problem->rows / rows), 1, columns, row, 1);
    for (size_t j = 0; j < columns; j++) entries += row[j] != 0;
  }
  return entries * LEAST_VALUES_AN_ENTRY < rows * columns;
}

const nn_problem *nn_uncentre(nn_trainer *trainer) {
  const nn_problem *own = &trainer->problem;
  if (!own->inputs.view || !own->inputs.view->centres) return own;
  const size_t columns = own->layout->sizes[0];
  nn_arena *arena = &trainer->arena;
  nn_problem *problem = nn_arena_take(arena, 1, sizeof *problem);
  nn_table_view *view = nn_arena_take(arena, 1, sizeof *view);
  double *centres = nn_arena_matrix(arena, columns, 1),
         *offsets = nn_arena_matrix(arena, columns, 1);
  double *row = nn_arena_matrix(arena, columns, 1);
  if (arena->failed) return own;
  *problem = *own, *view = *own->inputs.view;
  for (size_t j = 0; j < columns; j++) {
    const double offset = view->centres[j] * view->factors[j];
    /* A column far from 0 stays centred, since its offset would cancel digits. */
    if (fabs(offset) <= 1) {
      offsets[j] = offset;
    } else {
      centres[j] = view->centres[j];
    }
  }
  view->centres = centres, problem->inputs.view = view;
  if (!is_mostly_zero(problem, row)) return own;
  trainer->offsets = offsets;
  return problem;
}

const double *nn_uncentred_weights(const nn_trainer *trainer, const double *weights, double *room) {
  const nn_layout *layout = trainer->problem.layout;
  if (!trainer->offsets) return weights;
  memcpy(room, weights, layout->weight_count * sizeof *room);
  for (size_t j = 0; j < layout->sizes[1]; j++) {
    double *unit = room + j * (layout->sizes[0] + 1), shift = 0;
    for (size_t i = 0; i < layout->sizes[0]; i++) shift += unit[i + 1] * trainer->offsets[i];
    unit[0] -= shift;
  }
  return room;
}

void nn_centre_gradient(const nn_trainer *trainer, double *gradient) {
  const nn_layout *layout = trainer->problem.layout;
  for (size_t j = 0; trainer->offsets && j < layout->sizes[1]; j++) {
    double *unit = gradient + j * (layout->sizes[0] + 1);
    const double of_bias = unit[0];
    for (size_t i = 0; i < layout->sizes[0]; i++) unit[i + 1] -= trainer->offsets[i] * of_bias;
  }
}

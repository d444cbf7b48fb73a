#include "row_gradients.h"

nn_row_factors nn_row_factors_take(const nn_exact_pass *pass, nn_arena *arena) {
  size_t rows = pass->forward.block_rows, units = pass->forward.problem->layout->unit_count;
  return (nn_row_factors){nn_arena_matrix(arena, rows, units), nn_arena_matrix(arena, rows, units)};
}

static void copy_layers(const nn_forward *forward, double *to) {
  const nn_layout *layout = forward->problem->layout;
  for (size_t l = 0; l < layout->layer_count; l++) {
    memcpy(to + layout->first_unit[l] * forward->rows, nn_forward_outputs(forward, l),
           layout->sizes[l + 1] * forward->rows * sizeof *to);
  }
}

bool nn_find_row_factors(nn_exact_pass *pass, const double *weights, size_t first,
                         nn_row_factors factors, nn_pacer *pacer) {
  if (!nn_forward_block(&pass->forward, weights, first, pacer)) return false;
  copy_layers(&pass->forward, factors.values);
  if (!nn_exact_backward(pass, weights, NULL, pacer)) return false;
  copy_layers(&pass->forward, factors.deltas);
  return true;
}

const double *nn_row_inputs(const nn_exact_pass *pass, nn_row_factors factors, size_t l,
                            size_t input) {
  const nn_forward *forward = &pass->forward;
  if (l == 0 || input == 0) return forward->values[0] + input * forward->rows;
  return factors.values + (forward->problem->layout->first_unit[l - 1] + input - 1) * forward->rows;
}

void nn_row_gradients(const nn_exact_pass *pass, nn_row_factors factors,
                      const nn_row_factors *change, nn_row_range range, double *out) {
  const nn_layout *layout = pass->forward.problem->layout;
  for (size_t l = 0, weight = 0; l < layout->layer_count; l++) {
    for (size_t unit = 0; unit < layout->sizes[l + 1]; unit++) {
      size_t at = (layout->first_unit[l] + unit) * pass->forward.rows + range.first_row;
      const double *delta = factors.deltas + at, *factor = change ? change->deltas + at : delta;
      for (size_t input = 0; input <= layout->sizes[l]; input++, weight++) {
        if (weight < range.first_weight || layout->fixed[weight]) continue;
        const double *value = nn_row_inputs(pass, factors, l, input) + range.first_row;
        for (size_t row = 0; row < range.rows; row++) out[row] = value[row] * factor[row];
        if (change && l > 0 && input > 0) {
          const double *moved = nn_row_inputs(pass, *change, l, input) + range.first_row;
          for (size_t row = 0; row < range.rows; row++) out[row] += moved[row] * delta[row];
        }
        out += range.rows;
      }
    }
  }
}

/* `exclude` and `constant.weights`. */
#include "layout.h"

static bool locate_flat(const nn_layout *layout, double number, size_t *position) {
  if (!nn_is_whole(number, 1, (double)layout->weight_count)) return false;
  *position = (size_t)number - 1;
  return true;
}

static bool locate_triple(const nn_layout *layout, double layer, double from, double to,
                          size_t *position) {
  if (!nn_is_whole(layer, 1, (double)layout->layer_count)) return false;
  size_t l = (size_t)layer - 1, height = layout->sizes[l] + 1;
  if (!nn_is_whole(from, 1, (double)height) || !nn_is_whole(to, 1, (double)layout->sizes[l + 1])) {
    return false;
  }
  *position = layout->first_weight[l] + ((size_t)to - 1) * height + (size_t)from - 1;
  return true;
}

nn_status nn_layout_exclude(nn_layout *layout, const double *exclude, size_t count, bool triples,
                            const double *constants, size_t constant_count, nn_message *message) {
  if (count == 0) return NN_OK;
  if (constant_count > count) {
    return nn_fail(message, NN_INVALID,
                   "'constant.weights' has %.0f values, but 'exclude' names only %.0f weights.",
                   (double)constant_count, (double)count);
  }
  if (!layout->constants)
    layout->constants = nn_arena_matrix(&layout->arena, layout->weight_count, 1);
  if (!layout->constants) return nn_fail_for_memory(message);

  for (size_t i = 0; i < count; i++) {
    size_t at;
    if (triples &&
        !locate_triple(layout, exclude[i], exclude[count + i], exclude[2 * count + i], &at)) {
      return nn_fail(
          message, NN_INVALID,
          "'exclude' names layer %g, from %g, to %g, and the network has no such weight.",
          exclude[i], exclude[count + i], exclude[2 * count + i]);
    }
    if (!triples && !locate_flat(layout, exclude[i], &at)) {
      return nn_fail(message, NN_INVALID,
                     "'exclude' names weight %.15g, but the weights are numbered 1 to %.0f.",
                     exclude[i], (double)layout->weight_count);
    }
    if (i < constant_count) {
      if (!isfinite(constants[i])) {
        return nn_fail(message, NN_INVALID, "'constant.weights' must be finite numbers.");
      }
      if (layout->fixed[at] && layout->constants[at] != constants[i]) {
        return nn_fail(message, NN_INVALID,
                       "'constant.weights' gives two values to a weight that 'exclude' repeats.");
      }
      layout->constants[at] = constants[i];
    }
    layout->free_count -= !layout->fixed[at];
    layout->fixed[at] = layout->unpenalised[at] = true;
  }
  if (layout->free_count > 0) return NN_OK;
  return nn_fail(message, NN_INVALID, "'exclude' leaves no weight to train.");
}

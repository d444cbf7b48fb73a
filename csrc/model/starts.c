/* `startweights`, and the draws that make up for what it lacks. */
#include "layout.h"

/* Whether `startweights` lists the fixed weights too. Where its length could mean either, it is
 * read as neuralnet reads it, unless it has the NAs that a fit's own weights have. */
static bool lists_every_weight(const nn_layout *layout, const double *startweights, size_t length) {
  if (length % layout->weight_count != 0) return false;
  if (length != layout->free_count * layout->repetitions) return true;
  for (size_t i = 0; i < length; i++) {
    if (isnan(startweights[i])) return true;
  }
  return false;
}

static size_t count_covered(const nn_layout *layout, size_t length, bool every_weight) {
  size_t each = every_weight ? layout->weight_count : layout->free_count;
  return nn_min_size(length / each, layout->repetitions);
}

nn_status nn_layout_count_starts(const nn_layout *layout, const double *startweights, size_t length,
                                 size_t *covered, nn_message *message) {
  bool every_weight = lists_every_weight(layout, startweights, length);
  *covered = count_covered(layout, length, every_weight);
  if (length > 0 && *covered == 0) {
    return nn_fail(message, NN_INVALID,
                   "'startweights' has %.0f values, but one repetition needs %.0f.", (double)length,
                   (double)layout->free_count);
  }
  size_t used = *covered * (every_weight ? layout->weight_count : layout->free_count);
  for (size_t i = 0; i < used; i++) {
    if (isfinite(startweights[i]) || (every_weight && layout->fixed[i % layout->weight_count])) {
      continue;
    }
    return nn_fail(message, NN_INVALID,
                   "'startweights' must be finite numbers, but value %.0f is not.", (double)i + 1);
  }
  return NN_OK;
}

void nn_layout_fill_starts(const nn_layout *layout, const double *startweights, size_t length,
                           const double *normals, double *starts) {
  bool every_weight = lists_every_weight(layout, startweights, length);
  size_t covered = count_covered(layout, length, every_weight);
  for (size_t repetition = 0; repetition < layout->repetitions; repetition++) {
    bool is_given = repetition < covered;
    for (size_t i = 0; i < layout->weight_count; i++) {
      if (layout->fixed[i]) {
        *starts++ = layout->constants[i];
        if (is_given && every_weight) startweights++;
      } else {
        *starts++ = is_given ? *startweights++ : *normals++;
      }
    }
  }
}

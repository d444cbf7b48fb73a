#include "layout.h"

/* Cuts off a fraction, as R's matrix() does, unless it is only a rounding short of the next. */
static double whole_units(double units) { return floor(units + 1e-9); }

/* Counts in doubles, which cannot overflow. */
static nn_status check_size(size_t inputs, const double *hidden, size_t hidden_count,
                            size_t outputs, double repetitions, nn_message *message) {
  if (outputs == 0) return nn_fail(message, NN_INVALID, "The network needs a response.");
  if (hidden_count > NN_MAX_HIDDEN_LAYERS) {
    return nn_fail(message, NN_INVALID, "'hidden' may have at most %d layers.",
                   NN_MAX_HIDDEN_LAYERS);
  }
  double weights = 0, before = (double)inputs;
  for (size_t l = 0; l <= hidden_count; l++) {
    double units = l < hidden_count ? whole_units(hidden[l]) : (double)outputs;
    if (!nn_is_whole(units, 1, DBL_MAX)) {
      return nn_fail(
          message, NN_INVALID,
          "'hidden' must hold whole numbers of at least 1, or be 0 for no hidden layer.");
    }
    weights += (before + 1) * units;
    before = units;
  }
  if (weights > NN_MAX_WEIGHTS) {
    return nn_fail(message, NN_INVALID,
                   "'hidden' gives this network %.15g weights, and the limit is %d.", weights,
                   NN_MAX_WEIGHTS);
  }
  if (!nn_is_whole(repetitions, 1, NN_MAX_REPETITIONS)) {
    return nn_fail(message, NN_INVALID, "'rep' must be a whole number from 1 to %d.",
                   NN_MAX_REPETITIONS);
  }
  if (weights * repetitions > NN_MAX_WEIGHTS_OF_ALL_REPETITIONS) {
    return nn_fail(message, NN_INVALID, "'rep' times the network's %.0f weights may be at most %d.",
                   weights, NN_MAX_WEIGHTS_OF_ALL_REPETITIONS);
  }
  return NN_OK;
}

static void count_weights(nn_layout *layout) {
  for (size_t l = 0; l < layout->layer_count; l++) {
    size_t units = layout->sizes[l + 1];
    layout->first_weight[l] = layout->weight_count;
    layout->first_unit[l] = layout->unit_count;
    layout->weight_count += (layout->sizes[l] + 1) * units;
    layout->unit_count += units;
    layout->widest = nn_max_size(layout->widest, units);
  }
  layout->free_count = layout->weight_count;
}

nn_status nn_layout_create(size_t inputs, const double *hidden, size_t hidden_count, size_t outputs,
                           double repetitions, nn_layout **created, nn_message *message) {
  *created = NULL;
  if (hidden_count == 1 && hidden[0] == 0) hidden_count = 0;
  nn_status status = check_size(inputs, hidden, hidden_count, outputs, repetitions, message);
  if (status != NN_OK) return status;

  size_t layers = hidden_count + 1;
  nn_layout draft = {.layer_count = layers, .repetitions = (size_t)repetitions};
  draft.sizes = nn_arena_take(&draft.arena, 3 * layers + 1, sizeof(size_t));
  if (!draft.sizes) return nn_fail_for_memory(message);
  draft.first_weight = draft.sizes + layers + 1;
  draft.first_unit = draft.first_weight + layers;
  draft.sizes[0] = inputs;
  for (size_t l = 0; l < hidden_count; l++) draft.sizes[l + 1] = (size_t)whole_units(hidden[l]);
  draft.sizes[layers] = outputs;
  count_weights(&draft);

  draft.fixed = nn_arena_take(&draft.arena, draft.weight_count, sizeof(bool));
  draft.unpenalised = nn_arena_take(&draft.arena, draft.weight_count, sizeof(bool));
  *created = nn_arena_take(&draft.arena, 1, sizeof draft);
  if (!*created) {
    nn_arena_free(draft.arena);
    return nn_fail_for_memory(message);
  }
  for (size_t l = 0; l < layers; l++) {
    for (size_t j = 0; j < draft.sizes[l + 1]; j++)
      draft.unpenalised[draft.first_weight[l] + j * (draft.sizes[l] + 1)] = true;
  }
  **created = draft;
  return NN_OK;
}

void nn_layout_free(nn_layout *layout) {
  if (layout) nn_arena_free(layout->arena);
}

size_t nn_layout_layer_count(const nn_layout *layout) { return layout->layer_count; }
const size_t *nn_layout_sizes(const nn_layout *layout) { return layout->sizes; }
size_t nn_layout_weight_count(const nn_layout *layout) { return layout->weight_count; }
size_t nn_layout_free_count(const nn_layout *layout) { return layout->free_count; }
const bool *nn_layout_fixed(const nn_layout *layout) { return layout->fixed; }

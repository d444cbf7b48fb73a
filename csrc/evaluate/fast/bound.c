/* Chooses among the bound's tiers, and says whether one leaves a sign in doubt. */
#include "bound.h"

#include <stdlib.h>

#include "bound_constants.h"
#include "envelope.h"

/* A weight is watched from when its gradient comes this near its bound, and for this long
 * after, so that it is seldom found in doubt unwatched, which costs a second pass. */
static const double WATCH_WITHIN = 16;
enum { WATCH_PASSES = 8 };
/* A weight's own bound costs several times its gradient, so with more of them than this, two for
 * each input and this share of all, the exact pass is cheaper. */
enum { FEW_WATCHED = 64, WEIGHTS_TO_A_WATCHED = 8, WATCHED_TO_A_UNIT = 6 };
/* A margin that enlarges even the least subnormal bound. */
static const double JUST_ABOVE = 1.25;
/* A tier's failure wastes about what this many of its successes save. */
static const double COARSE_WASTE = 5, RELATIVE_WASTE = 4;

void nn_bound_state_init(nn_bound_state *state, const nn_layout *layout, nn_arena *arena) {
  *state = (nn_bound_state){
      .envelope = nn_arena_matrix(arena, layout->weight_count, 1),
      .reach = nn_arena_matrix(arena, layout->unit_count, 1),
      .rounding = nn_arena_matrix(arena, layout->unit_count, 1),
      .coarse_doubts = nn_arena_matrix(arena, layout->unit_count, 1),
      .coarse_bounds = nn_arena_matrix(arena, layout->unit_count, 1),
      .watch_left = nn_arena_take(arena, layout->weight_count, 1),
      .watched = nn_arena_take(arena, layout->weight_count, sizeof(nn_weight_place)),
      .watched_counts = nn_arena_take(arena, layout->layer_count, sizeof(size_t)),
      .relative = {.drifts = nn_arena_matrix(arena, layout->layer_count, 1),
                   .unit_factors = nn_arena_matrix(arena, layout->unit_count, 1)},
      .coarse_tries = nn_backoff_for(COARSE_WASTE),
      .relative_tries = nn_backoff_for(RELATIVE_WASTE)};
  state->coarse_tries.waiting = 1; /* a pass of another tier shows how it would have fared */
  if (state->envelope) state->envelope[0] = -1; /* which holds no weight */
}

/* Integers count in quanta when read as doubles, and multiplying by a subnormal can be slow. */
static double underflow_of(const nn_fast_pass *pass) {
  const union {
    uint64_t quanta;
    double value;
  } underflow = {NN_ROW_UNDERFLOW * pass->data->problem->rows};
  return underflow.value;
}

/* Bounds a layer's weights by their units, and lists in `pass->near` those within the margin. */
static size_t spread(nn_fast_pass *pass, size_t l, const double *unit_bounds, double margin) {
  const nn_fast_layer *layer = &pass->plan.layers[l];
  return pass->data->kernel->spread_bounds(
      &(nn_spread){.inputs = layer->inputs,
                   .units = layer->units,
                   .gradient = pass->blocks->gradient + layer->first_weight,
                   .input_sizes = nn_input_sizes(pass, l),
                   .unit_bounds = unit_bounds + layer->first_unit,
                   .underflow = underflow_of(pass),
                   .margin = margin,
                   .bounds = pass->bound + layer->first_weight,
                   .near = pass->near});
}

static bool may_overflow(const nn_fast_pass *pass, const double *unit_bounds) {
  bool is_safe = true;
  for (size_t j = 0; j < pass->data->problem->layout->unit_count; j++)
    is_safe &= unit_bounds[j] < NN_MOST_BOUND;
  return !is_safe;
}

static nn_certainty settle_coarsely(nn_fast_pass *pass, nn_bound_state *state) {
  nn_update_coarse_bounds(pass, state);
  if (may_overflow(pass, state->coarse_bounds)) return NN_UNBOUNDED;
  size_t near = 0;
  for (size_t l = 0; l < pass->plan.layer_count; l++)
    near += spread(pass, l, state->coarse_bounds, JUST_ABOVE);
  return near ? NN_SIGNS_IN_DOUBT : NN_SIGNS_CERTAIN;
}

static size_t index_of(const nn_fast_layer *layer, nn_weight_place place) {
  return layer->first_weight + place.unit * layer->inputs + place.input;
}

/* Counts a pass for each watched weight, and drops those that have not been near for long. */
static void age_watched(nn_fast_pass *pass, nn_bound_state *state) {
  for (size_t l = 0; l < pass->plan.layer_count; l++) {
    const nn_fast_layer *layer = &pass->plan.layers[l];
    nn_weight_place *list = state->watched + layer->first_weight;
    size_t count = 0;
    for (size_t i = 0; i < state->watched_counts[l]; i++) {
      if (--state->watch_left[index_of(layer, list[i])]) list[count++] = list[i];
    }
    state->watched_counts[l] = count;
  }
}

static size_t count_watched(const nn_fast_pass *pass, const nn_bound_state *state) {
  size_t count = 0;
  for (size_t l = 0; l < pass->plan.layer_count; l++) count += state->watched_counts[l];
  return count;
}

/* So that each input is read once for all its watched weights. */
static int by_input(const void *first, const void *second) {
  const nn_weight_place *a = first, *b = second;
  return (a->input > b->input) - (a->input < b->input);
}

/* The relative tier's sums are in other units, and leave out underflow. */
static double from_relative(double sum, double factor, double input_size) {
  return sum == 0 ? 0 : factor * sum + NN_LEAST_RELATIVE_BOUND * (1 + input_size);
}

static double watched_bound(const nn_fast_pass *pass, size_t l, size_t index) {
  const nn_fast_layer *layer = &pass->plan.layers[l];
  const nn_weight_place place = layer->watched[index];
  const double sum = pass->blocks->watched_bounds[layer->first_weight + index];
  if (pass->plan.tier == NN_RELATIVE) {
    return from_relative(sum, pass->plan.relative->unit_factors[layer->first_unit + place.unit],
                         nn_input_sizes(pass, l)[place.input]);
  }
  return sum == 0 ? 0 : NN_SLACK / NN_WATCHED_SCALE * sum + underflow_of(pass);
}

typedef enum { SETTLED, IN_DOUBT, IN_DOUBT_UNWATCHED } verdict;

/* Sets a layer's bounds from the rows, and has its weights that are near their bounds watched. */
static verdict settle_by_rows(nn_fast_pass *pass, nn_bound_state *state, size_t l) {
  const nn_fast_layer *layer = &pass->plan.layers[l];
  const nn_tile_totals *totals = pass->blocks;
  /* Where the rows are kept, a second look is so cheap that no weight is watched in advance. */
  const size_t count = spread(pass, l, totals->unit_bounds, pass->kept ? JUST_ABOVE : WATCH_WITHIN);
  for (size_t i = 0; i < layer->watched_count; i++) {
    pass->bound[index_of(layer, layer->watched[i])] = watched_bound(pass, l, i);
  }
  verdict found = SETTLED;
  const size_t watched_before = state->watched_counts[l];
  for (size_t i = 0; i < count; i++) {
    const size_t at = index_of(layer, pass->near[i]);
    const bool was_watched = state->watch_left[at] > 0;
    if (!(fabs(totals->gradient[at]) > pass->bound[at] || pass->bound[at] == 0) &&
        found != IN_DOUBT_UNWATCHED) {
      found = was_watched ? IN_DOUBT : IN_DOUBT_UNWATCHED;
    }
    if (!was_watched)
      state->watched[layer->first_weight + state->watched_counts[l]++] = pass->near[i];
    state->watch_left[at] = pass->kept ? 1 : WATCH_PASSES;
  }
  if (state->watched_counts[l] > watched_before) {
    qsort(state->watched + layer->first_weight, state->watched_counts[l], sizeof *state->watched,
          by_input);
  }
  return found;
}

static bool find(nn_fast_pass *pass, const nn_bound_state *state, unsigned wants, nn_pacer *pacer) {
  const nn_layout *layout = pass->data->problem->layout;
  for (size_t l = 0; l < layout->layer_count; l++) {
    pass->plan.layers[l].watched = state->watched + layout->first_weight[l];
    pass->plan.layers[l].watched_count = state->watched_counts[l];
  }
  if (!nn_fast_find(pass, wants, pacer)) return false;
  double *unit_bounds = pass->blocks->unit_bounds;
  for (size_t j = 0;
       pass->plan.tier == NN_RELATIVE && wants & NN_UNIT_BOUNDS && j < layout->unit_count; j++)
    unit_bounds[j] = from_relative(unit_bounds[j], state->relative.unit_factors[j], 0);
  /* Nobody reads a fixed weight's gradient, so it must not raise a doubt. */
  for (size_t i = 0; layout->free_count < layout->weight_count && i < layout->weight_count; i++) {
    if (layout->fixed[i]) pass->blocks->gradient[i] = INFINITY;
  }
  return true;
}

static nn_certainty evaluate_by_rows(nn_fast_pass *pass, nn_bound_state *state, nn_pacer *pacer) {
  const unsigned everything = NN_GRADIENT | NN_UNIT_BOUNDS | NN_WATCHED_BOUNDS;
  age_watched(pass, state);
  if (!find(pass, state, everything, pacer)) return NN_UNBOUNDED;
  /* The same gradient shows, without a wasted pass, whether the coarse bound would do again. */
  nn_backoff *coarse = &state->coarse_tries;
  if (coarse->waiting > 0 && --coarse->waiting == 0)
    nn_note_attempt(coarse, settle_coarsely(pass, state) == NN_SIGNS_CERTAIN);
  if (!(pass->blocks->worst_drift <= NN_MOST_DRIFT) ||
      may_overflow(pass, pass->blocks->unit_bounds))
    return NN_UNBOUNDED;
  for (;;) {
    verdict worst = SETTLED;
    for (size_t l = 0; l < pass->plan.layer_count; l++) {
      const verdict found = settle_by_rows(pass, state, l);
      if (found > worst) worst = found;
    }
    const size_t weights = pass->data->problem->layout->weight_count;
    if (count_watched(pass, state) >
        FEW_WATCHED + 2 * pass->plan.layers->inputs + weights / WEIGHTS_TO_A_WATCHED) {
      memset(state->watch_left, 0, weights);
      memset(state->watched_counts, 0, pass->plan.layer_count * sizeof(size_t));
      return worst == SETTLED ? NN_SIGNS_CERTAIN : NN_SIGNS_IN_DOUBT;
    }
    if (worst != IN_DOUBT_UNWATCHED) return worst == SETTLED ? NN_SIGNS_CERTAIN : NN_SIGNS_IN_DOUBT;
    if (!find(pass, state, pass->kept ? NN_WATCHED_BOUNDS : everything, pacer)) return NN_UNBOUNDED;
  }
}

nn_certainty nn_fast_evaluate_tier(nn_fast_pass *pass, nn_bound_state *state, const double *weights,
                                   nn_tier tier, nn_pacer *pacer) {
  nn_cover_weights(pass, state, weights);
  if (!state->rounding_is_small || (tier == NN_RELATIVE && !state->relative.holds))
    return NN_UNBOUNDED;
  pass->plan.tier = tier;
  if (tier != NN_COARSE) return evaluate_by_rows(pass, state, pacer);
  return find(pass, state, NN_GRADIENT, pacer) ? settle_coarsely(pass, state) : NN_UNBOUNDED;
}

/* It saves a little work on each unit, but being looser it may have more weights watched. */
static bool relative_tier_pays(const nn_fast_pass *pass, const nn_bound_state *state) {
  return count_watched(pass, state) <= WATCHED_TO_A_UNIT * pass->data->problem->layout->unit_count;
}

nn_certainty nn_fast_evaluate_bounded(nn_fast_pass *pass, nn_bound_state *state,
                                      const double *weights, nn_pacer *pacer) {
  nn_backoff *coarse = &state->coarse_tries, *relative = &state->relative_tries;
  if (coarse->waiting == 0) {
    const bool settled =
        nn_fast_evaluate_tier(pass, state, weights, NN_COARSE, pacer) == NN_SIGNS_CERTAIN;
    nn_note_attempt(coarse, settled);
    if (settled) return NN_SIGNS_CERTAIN;
  }
  const bool has_many_inputs = pass->kept || pass->data->entries;
  if (relative->waiting > 0) {
    relative->waiting--;
  } else if (!has_many_inputs) {
    const bool settled =
        nn_fast_evaluate_tier(pass, state, weights, NN_RELATIVE, pacer) == NN_SIGNS_CERTAIN;
    nn_note_attempt(relative, settled && relative_tier_pays(pass, state));
    if (settled) return NN_SIGNS_CERTAIN;
  }
  return nn_fast_evaluate_tier(pass, state, weights, NN_BY_ROWS, pacer);
}

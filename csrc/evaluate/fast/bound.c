/* The parts of the error bound that do not depend on the row. docs/error-bound.md derives them. */
#include "fast_pass.h"

/* The bound is first order in a pre-activation's error, so that has to be small. */
static const double MOST_DRIFT = 0x1p-11;
/* A sum may overflow in one order and not in another. Below this bound, none comes near. */
static const double MOST_BOUND = 0x1p900;
/* Covers the terms of second order, and the rounding of the bound itself. */
static const double SLACK = 1.01;
/* Covers the error of our exp and of the host's exp or tanh. */
static const double LIBRARY_ERROR = 128 * NN_ROUNDOFF;
/* A weight is watched from when its gradient comes this near its unit's bound, and for this long
 * after, so that it is seldom found in doubt unwatched, which costs a second pass. */
static const double WATCH_WITHIN = 16;
enum { WATCH_PASSES = 16 };

static bool bound_rounding(const nn_fast_layer *layer, const double *largest_inputs) {
  const double per_size = 2 * SLACK * NN_ROUNDOFF * (double)layer->inputs;
  bool is_small = true;
  for (size_t j = 0; j < layer->units; j++) {
    const double *weights = layer->weights + j * layer->inputs;
    double size = 0;
    for (size_t i = 0; i < layer->inputs; i++) {
      size += fabs(weights[i]) * (largest_inputs ? largest_inputs[i] : 1);
    }
    layer->rounding[j] = per_size * size + LIBRARY_ERROR;
    is_small &= layer->rounding[j] <= MOST_DRIFT;
  }
  return is_small;
}

static void bound_reach(const nn_fast_layer *layer, const nn_fast_layer *next) {
  for (size_t j = 0; j < layer->units; j++) {
    double largest = 1;
    for (size_t k = 0; k < next->units; k++) {
      largest = nn_max(largest, fabs(next->weights[k * next->inputs + j + 1]));
    }
    layer->reach[j] = SLACK * largest;
  }
}

static bool prepare(nn_fast_pass *pass) {
  const nn_problem *problem = pass->data->problem;
  nn_fast_plan *plan = &pass->plan;
  plan->sum_rounding = 2 * SLACK * NN_ROUNDOFF * (double)(problem->rows + 2 * NN_STRIP);
  plan->delta_rounding =
      2 * SLACK * NN_ROUNDOFF * (double)(problem->layout->unit_count + 3 * plan->layer_count + 2);
  for (size_t l = 0; l < plan->layer_count; l++) {
    if (!bound_rounding(&plan->layers[l], l == 0 ? pass->data->largest_inputs : NULL)) return false;
    if (l > 0) bound_reach(&plan->layers[l - 1], &plan->layers[l]);
  }
  return true;
}

typedef struct {
  size_t watched_read, watched_next;
  bool in_doubt, in_doubt_unwatched, may_overflow;
} verdict;

/* Sets the bounds of a layer's weights, and lists those to watch on the next pass. */
static void settle_layer(nn_fast_pass *pass, size_t l, verdict *found) {
  const nn_problem *problem = pass->data->problem;
  const nn_tile_totals *totals = pass->blocks;
  nn_fast_layer *layer = &pass->plan.layers[l];
  const double *largest_inputs = l == 0 ? pass->data->largest_inputs : NULL;
  /* Integers count in quanta when read as doubles, and multiplying by a subnormal can be slow. */
  const union {
    uint64_t quanta;
    double value;
  } underflow = {4 * problem->rows};

  layer->first_watched = found->watched_next;
  for (size_t j = 0, at = layer->first_weight; j < layer->units; j++) {
    double unit_bound = SLACK * totals->unit_bounds[layer->first_unit + j];
    for (size_t i = 0; i < layer->inputs; i++, at++) {
      double largest = largest_inputs ? largest_inputs[i] : 1, size = fabs(totals->gradient[at]);
      double bound = unit_bound == 0 || largest == 0 ? 0 : largest * unit_bound + underflow.value;
      found->may_overflow |= !(bound < MOST_BOUND);
      bool is_near = !(size >= WATCH_WITHIN * bound), was_watched = pass->watch_left[at] > 0;
      if ((is_near || was_watched) && !problem->layout->fixed[at]) {
        if (was_watched)
          bound = nn_min(bound, SLACK * totals->watched_bounds[found->watched_read++]);
        if (!(size > bound || bound == 0)) {
          found->in_doubt = true;
          found->in_doubt_unwatched |= !was_watched;
        }
        pass->watch_left[at] = is_near ? WATCH_PASSES : pass->watch_left[at] - 1;
        if (pass->watch_left[at] > 0) {
          pass->plan.watched[found->watched_next++] = (nn_watched){(uint32_t)i, (uint32_t)j};
        }
      }
      pass->bound[at] = bound;
    }
  }
  layer->watched_count = found->watched_next - layer->first_watched;
}

void nn_fast_watch(nn_fast_pass *pass, uint8_t *watch_left) {
  pass->watch_left = watch_left;
  for (size_t l = 0, count = 0; l < pass->plan.layer_count; l++) {
    nn_fast_layer *layer = &pass->plan.layers[l];
    layer->first_watched = count;
    for (uint32_t j = 0; j < layer->units; j++) {
      for (uint32_t i = 0; i < layer->inputs; i++) {
        if (*watch_left++) pass->plan.watched[count++] = (nn_watched){i, j};
      }
    }
    layer->watched_count = count - layer->first_watched;
  }
}

bool nn_bound_applies(void) {
  volatile double smallest_normal = DBL_MIN, half = smallest_normal / 2;
  return half + half == smallest_normal;
}

nn_certainty nn_fast_evaluate_bounded(nn_fast_pass *pass, const double *weights, nn_pacer *pacer) {
  nn_fast_set_weights(pass, weights);
  if (!prepare(pass)) return NN_UNBOUNDED;
  verdict found;
  do {
    const nn_tile_totals *totals = nn_fast_evaluate(pass, pacer);
    if (!totals || !(totals->worst_drift <= MOST_DRIFT)) return NN_UNBOUNDED;
    found = (verdict){0};
    for (size_t l = 0; l < pass->plan.layer_count; l++) settle_layer(pass, l, &found);
    if (found.may_overflow) return NN_UNBOUNDED;
  } while (found.in_doubt_unwatched);
  return found.in_doubt ? NN_SIGNS_IN_DOUBT : NN_SIGNS_CERTAIN;
}

#include "envelope.h"

#include "bound_constants.h"

/* Room for a weight to grow in, before the envelope is drawn again. */
static const double ENVELOPE_GROWTH = 1.04;
/* Likewise for the mean miss, which the coarse bound need not follow below the least. */
static const double MISS_GROWTH = 1.5, LEAST_MISS = 0x1p-20;
/* A layer is wide with this many inputs and units, and at least one in this many of the net's
 * weights. Products with its envelope would then cost more than their tighter bound saves. */
enum { WIDE = 16, WEIGHTS_TO_A_WIDE_LAYER = 8 };

static void find_reach(const nn_fast_layer *layer, double *restrict reach) {
  memset(reach, 0, (layer->inputs - 1) * sizeof *reach);
  for (size_t j = 0; j < layer->units; j++) {
    const double *envelope = layer->envelope + j * layer->inputs + 1;
    for (size_t i = 0; i < layer->inputs - 1; i++) reach[i] = nn_max(envelope[i], reach[i]);
  }
}

/* The bound from the weights alone: D for each unit, and the largest drift of each layer. */
static void bound_forward(const nn_fast_pass *pass, nn_bound_state *state) {
  double *doubts = state->coarse_doubts;
  for (size_t l = 0; l < pass->plan.layer_count; l++) {
    const nn_fast_layer *layer = &pass->plan.layers[l];
    const double per_drift = layer->kind == NN_LOGISTIC ? NN_LOGISTIC_STEEPEST
                             : layer->kind == NN_TANH   ? NN_TANH_CURVATURE
                                                        : 1;
    double worst_drift = 0;
    for (size_t j = 0; j < layer->units; j++) {
      double drift = layer->rounding[j];
      if (l > 0)
        drift += pass->data->kernel->dot(layer->envelope + j * layer->inputs + 1,
                                         doubts + layer[-1].first_unit, layer->inputs - 1);
      doubts[layer->first_unit + j] = per_drift * drift + NN_ACTIVATION_ROUNDING;
      worst_drift = nn_max(worst_drift, drift);
    }
    state->relative.drifts[l] = worst_drift;
  }
}

/* What an activation's drift adds to the relative error of a delta. */
static double relative_error(nn_activation_kind kind, double drift) {
  return kind == NN_LOGISTIC ? drift : kind == NN_TANH ? NN_TANH_CURVATURE * drift : 0;
}

static void find_relative_terms(const nn_fast_pass *pass, nn_bound_state *state) {
  const nn_fast_plan *plan = &pass->plan;
  const size_t last = plan->layer_count - 1;
  nn_relative_terms *terms = &state->relative;
  double error = plan->rounding_share;
  for (size_t l = 0; l <= last; l++)
    error += relative_error(plan->layers[l].kind, terms->drifts[l]);
  const double allowance = error / (double)plan->layer_count;
  terms->holds = error <= NN_MOST_DRIFT;
  terms->margin = NN_ACTIVATION_ROUNDING / allowance + 2 * error;
  terms->linear_size = terms->drifts[last] / allowance;
  double factor = 2 * error / NN_RELATIVE_SCALE;
  for (size_t l = last + 1; l-- > 0;) {
    const nn_fast_layer *layer = &plan->layers[l];
    factor *= NN_SLACK;
    for (size_t j = 0; j < layer->units; j++)
      terms->unit_factors[layer->first_unit + j] = factor * (l == last ? 1 : layer[1].reach[j]);
  }
}

static void draw_envelope(const nn_fast_pass *pass, nn_bound_state *state, const double *weights) {
  double *restrict envelope = state->envelope;
  for (size_t i = 0; i < pass->data->problem->layout->weight_count; i++) {
    /* The 4 makes it infinite for a weight that would overflow when it is scaled. */
    envelope[i] = ENVELOPE_GROWTH / 4 * (4 * fabs(weights[i])) + NN_LEAST_ENVELOPE;
  }
  state->coarse_miss = 0;
  state->rounding_is_small = true;
  for (size_t l = 0; l < pass->plan.layer_count; l++) {
    const nn_fast_layer *layer = &pass->plan.layers[l];
    for (size_t j = 0, unit = layer->first_unit; j < layer->units; j++, unit++) {
      double size = pass->data->kernel->dot(layer->envelope + j * layer->inputs,
                                            nn_input_sizes(pass, l), layer->inputs);
      state->rounding[unit] =
          NN_BOTH_ROUNDINGS * (double)(layer->inputs + 1) * size + NN_LIBRARY_ERROR;
      state->rounding_is_small &= state->rounding[unit] <= NN_MOST_DRIFT;
    }
    if (l > 0) find_reach(layer, state->reach + layer[-1].first_unit);
  }
  bound_forward(pass, state);
  find_relative_terms(pass, state);
}

/* Each unit's share of the coarse bound. */
static void bound_backward(const nn_fast_pass *pass, nn_bound_state *state) {
  const nn_problem *problem = pass->data->problem;
  const double *doubts = state->coarse_doubts;
  double *restrict backs = pass->unit_scratch, *restrict back_doubts =
                                                   backs + problem->layout->unit_count;
  memset(backs, 0, problem->layout->unit_count * sizeof *backs);
  memset(back_doubts, 0, problem->layout->unit_count * sizeof *backs);
  for (size_t l = pass->plan.layer_count; l-- > 0;) {
    const nn_fast_layer *layer = &pass->plan.layers[l];
    const bool is_output = l + 1 == pass->plan.layer_count;
    const bool has_slope = !is_output || nn_output_has_slope(&pass->plan);
    const double steepest = has_slope && layer->kind == NN_LOGISTIC ? NN_LOGISTIC_STEEPEST : 1;
    const size_t before = l == 0 ? 0 : layer->inputs - 1, first_before = layer->first_unit - before;
    double input_doubt = 0;
    for (size_t i = 0; i < before; i++) input_doubt = nn_max(doubts[first_before + i], input_doubt);
    for (size_t j = 0, unit = layer->first_unit; j < layer->units; j++, unit++) {
      double back = is_output ? state->coarse_miss : backs[unit],
             slope_doubt = has_slope ? doubts[unit] : 0;
      double back_doubt = is_output ? NN_SLACK * doubts[unit] + pass->plan.rounding_share * back
                                    : back_doubts[unit];
      double most = (steepest + slope_doubt) * (back + back_doubt);
      double doubt =
          (steepest + slope_doubt) * back_doubt + slope_doubt * back + NN_DELTA_UNDERFLOW;
      state->coarse_bounds[unit] = (double)problem->rows * (doubt + input_doubt * most);
      const double *envelope = layer->envelope + j * layer->inputs + 1;
      for (size_t i = 0; i < before; i++) {
        backs[first_before + i] += envelope[i] * most;
        back_doubts[first_before + i] += envelope[i] * doubt;
      }
    }
  }
}

void nn_cover_weights(nn_fast_pass *pass, nn_bound_state *state, const double *weights) {
  const nn_problem *problem = pass->data->problem;
  const size_t count = problem->layout->weight_count, units = problem->layout->unit_count;
  nn_fast_plan *plan = &pass->plan;
  /* A rounding for each term of the sums on the way back, and a few for each layer's products. */
  plan->rounding_share =
      NN_BOTH_ROUNDINGS * (double)(problem->rows + units + 5 * plan->layer_count + 2);
  plan->relative = &state->relative;
  nn_fast_set_weights(pass, weights);
  for (size_t l = 0; l < plan->layer_count; l++) {
    nn_fast_layer *layer = &plan->layers[l];
    layer->envelope = state->envelope + layer->first_weight;
    layer->rounding = state->rounding + layer->first_unit;
    if (l == 0) continue;
    layer->reach = state->reach + layer[-1].first_unit;
    layer->is_wide = layer->inputs > WIDE && layer->units >= WIDE &&
                     layer->inputs * layer->units >= count / WEIGHTS_TO_A_WIDE_LAYER;
  }
  if (!pass->data->kernel->is_in_envelope(weights, state->envelope, count))
    draw_envelope(pass, state, weights);
}

void nn_update_coarse_bounds(const nn_fast_pass *pass, nn_bound_state *state) {
  const double miss =
      nn_max(LEAST_MISS, pass->blocks->summed_misses / (double)pass->data->problem->rows);
  if (!(miss <= state->coarse_miss && state->coarse_miss < MISS_GROWTH * MISS_GROWTH * miss)) {
    state->coarse_miss = MISS_GROWTH * miss;
    bound_backward(pass, state);
  }
}

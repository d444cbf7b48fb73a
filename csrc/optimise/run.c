/* neuralnet's loop, turned inside out: whoever has the objective hands in each evaluation. */
#include "run.h"

const char *nn_outcome_name(size_t outcome) {
  static const char *const names[] = {"running", "threshold", "tolerance",
                                      "stepmax", "bracketed", "non-finite"};
  return outcome < NN_COUNT(names) ? names[outcome] : NULL;
}

static void allocate(nn_run *run, nn_arena *arena) {
  nn_rule_state *state = &run->state;
  run->weights = nn_arena_matrix(arena, run->weight_count, 1);
  run->positions = nn_arena_take(arena, state->count, sizeof *run->positions);
  run->watch_left = nn_arena_take(arena, run->weight_count, 1);
  if (run->rule->reads == NN_READS_PRODUCTS) {
    run->memory_weights = nn_arena_matrix(arena, run->weight_count, 1);
    run->memory_bound = nn_arena_matrix(arena, state->count, 1);
  }
  double *block = nn_arena_matrix(arena, state->count, NN_STATE_VECTORS);
  double **vectors[NN_STATE_VECTORS] = {&state->weights, &state->gradient, &state->rates,
                                        &state->memory,  &state->anchor,   &state->move};
  for (size_t i = 0; block && i < NN_STATE_VECTORS; i++) *vectors[i] = block + i * state->count;
}

nn_status nn_run_create(const nn_settings *settings, size_t weight_count, const double *start,
                        const bool *fixed, nn_run **created, nn_message *message) {
  *created = NULL;
  nn_status status = nn_settings_check(settings, message);
  if (status != NN_OK) return status;
  if (weight_count > NN_MAX_WEIGHTS) {
    return nn_fail(message, NN_INVALID, "There may be at most %d weights.", NN_MAX_WEIGHTS);
  }
  size_t free_count = 0;
  for (size_t i = 0; i < weight_count; i++) {
    if (!isfinite(start[i])) return nn_fail(message, NN_INVALID, "'startweights' must be finite.");
    free_count += !(fixed && fixed[i]);
  }
  if (free_count == 0) return nn_fail(message, NN_INVALID, "'exclude' leaves no weight to train.");

  nn_run draft = {.settings = *settings,
                  .rule = nn_rule_of(settings),
                  .weight_count = weight_count,
                  .state = {.count = free_count, .is = {.error = NAN, .last_error = NAN}},
                  .reached_threshold = NAN,
                  .lowest_threshold = INFINITY};
  allocate(&draft, &draft.arena);
  nn_run *run = nn_arena_take(&draft.arena, 1, sizeof *run);
  if (!run || !nn_trace_init(&draft.trace, settings, weight_count)) {
    nn_arena_free(draft.arena);
    return nn_fail_for_memory(message);
  }
  *run = draft;
  memcpy(run->weights, start, weight_count * sizeof *start);
  for (size_t i = 0, next = 0; i < weight_count; i++) {
    if (!(fixed && fixed[i])) run->positions[next++] = (uint32_t)i;
  }
  nn_run_gather(run, start, run->state.weights);
  *created = run;
  return NN_OK;
}

void nn_run_free(nn_run *run) {
  if (!run) return;
  nn_arena_free(run->trace.arena);
  nn_arena_free(run->arena);
}

void nn_run_gather(const nn_run *run, const double *all, double *free) {
  if (run->state.count == run->weight_count) {
    memcpy(free, all, run->weight_count * sizeof *all);
    return;
  }
  for (size_t i = 0; i < run->state.count; i++) free[i] = all[run->positions[i]];
}

static void scatter(const nn_run *run, const double *free, double *all) {
  if (run->state.count == run->weight_count) {
    memcpy(all, free, run->weight_count * sizeof *all);
    return;
  }
  for (size_t i = 0; i < run->state.count; i++) all[run->positions[i]] = free[i];
}

/* Magnitudes order as their bits do, with NaN on top, and integers compare without a stall. */
static double largest_magnitude(const double *values, size_t count) {
  uint64_t largest = 0;
  for (size_t i = 0; i < count; i++) {
    uint64_t bits;
    memcpy(&bits, &values[i], sizeof bits);
    bits &= INT64_MAX;
    largest = bits > largest ? bits : largest;
  }
  double magnitude;
  memcpy(&magnitude, &largest, sizeof magnitude);
  return magnitude;
}

double nn_run_steepest(const nn_run *run) {
  return largest_magnitude(run->state.gradient, run->state.count);
}

bool nn_run_will_report(const nn_run *run) {
  double step = run->state.is.step + 1;
  return step >= run->settings.stepmax || nn_trace_wants(&run->trace, step);
}

static nn_outcome judge(const nn_run *run, double worst_miss) {
  const nn_settings *settings = &run->settings;
  double tolerance = settings->options[NN_OPTION_TOLERANCE];
  bool error_is_nan = isnan(run->state.is.error);
  if (isnan(run->reached_threshold) || (error_is_nan && run->rule->reads_error)) {
    return NN_NON_FINITE;
  }
  if (tolerance > 0 && worst_miss <= tolerance) return error_is_nan ? NN_NON_FINITE : NN_TOLERANCE;
  if (run->reached_threshold <= settings->threshold) {
    return error_is_nan ? NN_NON_FINITE : NN_THRESHOLD;
  }
  return run->state.is.step < settings->stepmax ? NN_RUNNING : NN_STEPMAX;
}

static nn_outcome update(nn_run *run) {
  nn_rule_state *state = &run->state;
  if (state->is.step == 1) run->rule->init(state, &run->settings);
  nn_outcome outcome = run->rule->update(state, &run->settings);
  state->is.last_error = state->is.error;
  if (outcome != NN_RUNNING) {
    run->reached_threshold = nn_run_steepest(run);
    return outcome;
  }
  for (size_t i = 0; i < state->count; i++) state->weights[i] += state->move[i];
  return isfinite(largest_magnitude(state->weights, state->count)) ? NN_RUNNING : NN_NON_FINITE;
}

static void record(nn_run *run, double error, double reached_threshold) {
  const nn_rule_state *state = &run->state;
  bool is_last = run->outcome != NN_RUNNING;
  if (!run->trace.values || !(is_last || nn_trace_wants(&run->trace, state->is.step))) return;
  nn_trace_row row = {.step = state->is.step,
                      .error = error,
                      .reached_threshold = reached_threshold,
                      .slope = is_last ? NAN : 0,
                      .rejections = state->is.rejections,
                      .shocks = state->is.shocks,
                      .clamped_pivots = state->is.clamped_pivots};
  for (size_t i = 0; !is_last && i < state->count; i++) {
    row.slope += state->gradient[i] * state->move[i];
  }
  nn_trace_add(&run->trace, &row, run->weights, is_last);
}

void nn_run_step(nn_run *run, double error, double worst_miss) {
  double reached = run->reached_threshold = nn_run_steepest(run);
  if (run->settings.track_lowest) run->lowest_threshold = nn_min(reached, run->lowest_threshold);
  run->state.is.step++;
  run->state.is.error = error;
  run->outcome = judge(run, worst_miss);
  if (run->outcome == NN_RUNNING) run->outcome = update(run);
  record(run, error, reached);
  /* A run that blew up keeps its last finite weights. */
  if (run->outcome != NN_NON_FINITE) scatter(run, run->state.weights, run->weights);
}

nn_outcome nn_run_tell(nn_run *run, double error, const double *gradient) {
  if (run->outcome != NN_RUNNING) return run->outcome;
  nn_run_gather(run, gradient, run->state.gradient);
  nn_run_step(run, error, INFINITY);
  return run->outcome;
}

nn_report nn_run_report(const nn_run *run) {
  const nn_rule_scalars *is = &run->state.is;
  return (nn_report){
      .outcome = run->outcome,
      .converged = run->outcome == NN_THRESHOLD || run->outcome == NN_TOLERANCE,
      .stalled = run->outcome == NN_STEPMAX && run->rule->is_stalled &&
                 run->rule->is_stalled(&run->state, &run->settings),
      .steps = is->step,
      .error = is->error,
      .reached_threshold = run->reached_threshold,
      .lowest_threshold = run->lowest_threshold,
      .rejections = is->rejections,
      .shocks = is->shocks,
      .clamped_pivots = is->clamped_pivots,
      .fallbacks = run->fallbacks,
      .checked_steps = run->checked_steps,
      .bound_used = run->bound_used,
  };
}

const double *nn_run_weights(const nn_run *run) { return run->weights; }

void nn_run_gradient(const nn_run *run, double *gradient) {
  memset(gradient, 0, run->weight_count * sizeof *gradient);
  scatter(run, run->state.gradient, gradient);
}

const double *nn_run_trace(const nn_run *run, size_t *rows, size_t *columns) {
  *rows = run->trace.rows;
  *columns = run->trace.columns;
  return run->trace.values;
}

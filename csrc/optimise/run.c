/* A run's memory, and what can be read from it. loop.c moves it. */
#include "run.h"

static void allocate_rule_state(nn_run *run, nn_arena *arena) {
  nn_rule_state *state = &run->state;
  state->weights = nn_arena_matrix(arena, state->count, 1);
  state->gradient = nn_arena_matrix(arena, state->count, 1);
  state->move = nn_arena_matrix(arena, state->count, 1);
  state->own = nn_arena_take(arena, 1, run->rule->state_size);
  for (const nn_state_field *f = run->rule->fields; f && f->name && state->own; f++) {
    if (!f->length) continue;
    double **array = (double **)((char *)state->own + f->offset);
    *array = nn_arena_matrix(arena, f->length(&run->settings, state->count), 1);
  }
}

static void allocate(nn_run *run, nn_arena *arena) {
  size_t count = run->state.count;
  run->weights = nn_arena_matrix(arena, run->weight_count, 1);
  run->checkpoint = nn_arena_matrix(arena, run->weight_count, 1);
  run->positions = nn_arena_take(arena, count, sizeof *run->positions);
  allocate_rule_state(run, arena);
  if (run->kind.validates || run->kind.is_told || run->rule->searches) {
    run->kept.weights = nn_arena_matrix(arena, count, 1);
    run->kept.gradient = nn_arena_matrix(arena, count, 1);
  }
}

double *nn_run_field(const nn_run *run, const nn_state_field *field, size_t *length) {
  void *member = (char *)run->state.own + field->offset;
  *length = field->length ? field->length(&run->settings, run->state.count) : 1;
  return field->length ? *(double **)member : member;
}

nn_status nn_run_new(const nn_settings *settings, nn_run_kind kind, size_t weight_count,
                     const double *start, const bool *fixed, nn_run **created,
                     nn_message *message) {
  *created = NULL;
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
                  .kind = kind,
                  .weight_count = weight_count,
                  .state = {.count = free_count, .error = NAN},
                  .reached_threshold = NAN,
                  .lowest_threshold = INFINITY,
                  .lowest_error = INFINITY};
  allocate(&draft, &draft.arena);
  nn_run *run = nn_arena_take(&draft.arena, 1, sizeof *run);
  if (!run || !nn_trace_init(&draft.trace, settings, weight_count, kind.validates)) {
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

static const char *needs_a_network(const nn_settings *settings) {
  return settings->decay > 0                              ? "decay"
         : settings->scale                                ? "scale"
         : nn_option_is_set(settings, NN_OPTION_PATIENCE) ? "patience"
         : nn_option_is_set(settings, NN_OPTION_STARTS)   ? "starts"
                                                          : NULL;
}

nn_status nn_run_create(const nn_settings *settings, size_t weight_count, const double *start,
                        const bool *fixed, nn_run **created, nn_message *message) {
  *created = NULL;
  nn_status status = nn_settings_check(settings, message);
  if (status != NN_OK) return status;
  const char *unused = needs_a_network(settings);
  if (unused) return nn_fail(message, NN_INVALID, "'%s' applies only to a network.", unused);
  return nn_run_new(settings, (nn_run_kind){.is_told = true}, weight_count, start, fixed, created,
                    message);
}

void nn_run_free(nn_run *run) {
  if (!run) return;
  nn_arena_free(run->trace.arena);
  nn_arena_free(run->arena);
}

nn_report nn_run_report(const nn_run *run) {
  const nn_outcome_traits *traits = nn_outcome_traits_of(run->outcome);
  const nn_rule_state *state = &run->state;
  bool blames_rule = run->outcome == NN_STEPMAX && run->rule->diagnose;
  nn_cause cause = blames_rule ? run->rule->diagnose(state, &run->settings) : NN_NO_CAUSE;
  return (nn_report){
      .outcome = run->outcome,
      .converged = traits->converged,
      .usable = traits->usable,
      .resumable = traits->resumable,
      .cause = cause,
      .steps = state->step,
      .error = run->ended_at_kept ? run->kept.error : state->error,
      .reached_threshold = run->reached_threshold,
      .lowest_threshold = run->lowest_threshold,
      .validation_error = run->kind.validates ? run->kept.validation_error : NAN,
      .best_step = run->kind.validates ? run->kept.step : NAN,
      .aic = NAN,
      .bic = NAN,
      .rejections = state->events.rejections,
      .shocks = state->events.shocks,
      .clamped_pivots = state->events.clamped_pivots,
      .fallbacks = run->passes.fallbacks,
      .checked_steps = run->passes.checked_steps,
      .bound_used = run->passes.bound_used,
  };
}

const double *nn_run_weights(const nn_run *run) { return run->weights; }

void nn_run_gradient(const nn_run *run, double *gradient) {
  memset(gradient, 0, run->weight_count * sizeof *gradient);
  nn_run_scatter(run, run->ended_at_kept ? run->kept.gradient : run->state.gradient, gradient);
}

const double *nn_run_trace(const nn_run *run, size_t *rows, size_t *columns) {
  *rows = run->trace.rows;
  *columns = run->trace.columns;
  return run->trace.values;
}

const char *nn_run_trace_column(const nn_run *run, size_t index) {
  return nn_trace_column(&run->trace, index);
}

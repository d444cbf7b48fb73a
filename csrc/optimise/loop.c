/* neuralnet's loop, turned inside out: whoever has the objective hands in each evaluation. */
#include "run.h"

#include "../support/table.h"

void nn_run_gather(const nn_run *run, const double *all, double *free) {
  if (run->state.count == run->weight_count) {
    memcpy(free, all, run->weight_count * sizeof *all);
    return;
  }
  for (size_t i = 0; i < run->state.count; i++) free[i] = all[run->positions[i]];
}

void nn_run_scatter(const nn_run *run, const double *free, double *all) {
  if (run->state.count == run->weight_count) {
    memcpy(all, free, run->weight_count * sizeof *all);
    return;
  }
  for (size_t i = 0; i < run->state.count; i++) all[run->positions[i]] = free[i];
}

double nn_run_steepest(const nn_run *run) {
  return nn_largest_magnitude(run->state.gradient, run->state.count);
}

bool nn_run_will_report(const nn_run *run) {
  double step = run->state.step + 1;
  return step >= run->settings.stepmax || nn_trace_wants(&run->trace, step);
}

static void keep_if_best(nn_run *run, double validation_error) {
  const nn_rule_state *state = &run->state;
  nn_kept_point *kept = &run->kept;
  /* An infinite validation error says nothing of progress, so the wait begins at a finite one. */
  bool is_best = run->kind.validates ? validation_error < kept->validation_error ||
                                           !isfinite(kept->validation_error)
                                     : !run->rule->searches || state->error < run->lowest_error;
  run->lowest_error = nn_min(state->error, run->lowest_error);
  if (!is_best && kept->step > 0) return;
  memcpy(kept->weights, state->weights, state->count * sizeof(double));
  memcpy(kept->gradient, state->gradient, state->count * sizeof(double));
  kept->step = state->step;
  kept->error = state->error;
  kept->validation_error = validation_error;
}

static nn_outcome convergence(const nn_run *run, double worst_miss) {
  const nn_settings *settings = &run->settings;
  double tolerance = settings->options[NN_OPTION_TOLERANCE], error = run->state.error;
  /* A trial point may lie on a far plateau. */
  if (run->rule->searches && !nn_is_no_higher(error, run->lowest_error)) return NN_RUNNING;
  nn_outcome outcome = tolerance > 0 && worst_miss <= tolerance        ? NN_TOLERANCE
                       : run->reached_threshold <= settings->threshold ? NN_THRESHOLD
                                                                       : NN_RUNNING;
  return outcome != NN_RUNNING && isnan(error) ? NN_NON_FINITE : outcome;
}

static nn_outcome judge(nn_run *run, double worst_miss, bool is_finite) {
  const double step = run->state.step, *options = run->settings.options;
  if (!is_finite && !(run->rule->backs_off && step > 1)) return NN_NON_FINITE;
  nn_outcome outcome = is_finite ? convergence(run, worst_miss) : NN_RUNNING;
  if (outcome != NN_RUNNING) return outcome;
  if (run->kind.validates && step - run->kept.step >= options[NN_OPTION_PATIENCE]) {
    return NN_VALIDATION;
  }
  run->out_of_steps = step >= run->settings.stepmax;
  return run->out_of_steps ? NN_STEPMAX : NN_RUNNING;
}

/* Returns whether the weights are still finite. */
NN_ALWAYS_INLINE bool add_each_move(const nn_rule_state *state) {
  int64_t non_finite = 0;
  NN_EACH_WEIGHT (i, state) {
    state->weights[i] += state->move[i];
    non_finite |= -(int64_t)!(fabs(state->weights[i]) <= DBL_MAX);
  }
  return !non_finite;
}

NN_VECTORISED(bool, add_moves, add_each_move, (const nn_rule_state *state), (state))

static nn_outcome update(nn_run *run) {
  nn_rule_state *state = &run->state;
  if (state->step == 1 && run->rule->init) run->rule->init(state, &run->settings);
  nn_outcome outcome = run->rule->update(state, &run->settings);
  if (outcome != NN_RUNNING) {
    run->reached_threshold = nn_run_steepest(run);
    return outcome;
  }
  return add_moves(state) ? NN_RUNNING : NN_NON_FINITE;
}

static void record(nn_run *run, nn_evaluation evaluation, double reached_threshold) {
  const nn_rule_state *state = &run->state;
  bool is_last = run->outcome != NN_RUNNING;
  if (!(is_last || nn_trace_wants(&run->trace, state->step))) return;
  nn_trace_row row = {.step = state->step,
                      .error = evaluation.error,
                      .reached_threshold = reached_threshold,
                      .slope = is_last ? NAN : 0,
                      .rejections = state->events.rejections,
                      .shocks = state->events.shocks,
                      .clamped_pivots = state->events.clamped_pivots,
                      .validation_error = evaluation.validation_error};
  for (size_t i = 0; !is_last && i < state->count; i++) {
    row.slope += state->gradient[i] * state->move[i];
  }
  nn_trace_add(&run->trace, &row, run->weights, is_last);
}

/* Settles which point is the result. The rule's state stays as it is, so that the run can go on. */
static void end(nn_run *run, bool is_finite) {
  bool converged = nn_outcome_traits_of(run->outcome)->converged;
  bool went_back = run->outcome == NN_BRACKETED && !run->rule->searches;
  run->ended_at_kept = run->kept.step > 0 && (run->kind.validates || (!is_finite && !went_back) ||
                                              (run->rule->searches && !converged));
  if (run->ended_at_kept) {
    nn_run_scatter(run, run->kept.weights, run->weights);
    run->reached_threshold = nn_largest_magnitude(run->kept.gradient, run->state.count);
  } else if (went_back) {
    nn_run_scatter(run, run->state.weights, run->weights);
  }
  bool has_budget = run->settings.options[NN_OPTION_AT_STEPMAX] == NN_STOP_AT_STEPMAX;
  bool has_model = (run->ended_at_kept || went_back || (is_finite && !isnan(run->state.error)));
  if (has_budget && has_model && (run->outcome == NN_STEPMAX || run->outcome == NN_BRACKETED)) {
    run->outcome = NN_BUDGET;
  }
}

static void take_step(nn_run *run, nn_evaluation evaluation, bool error_is_sound) {
  nn_rule_state *state = &run->state;
  const double reached = run->reached_threshold = nn_run_steepest(run);
  const bool is_finite = error_is_sound && !isnan(reached);
  if (run->settings.track_lowest) run->lowest_threshold = nn_min(reached, run->lowest_threshold);
  state->step++;
  state->error = evaluation.error + evaluation.penalty;
  if (is_finite && run->kept.weights) keep_if_best(run, evaluation.validation_error);
  if (state->step >= 2 * run->checkpoint_step) {
    memcpy(run->checkpoint, run->weights, run->weight_count * sizeof(double));
    run->checkpoint_step = state->step;
  }
  run->outcome = judge(run, evaluation.worst_miss, is_finite);
  if (run->outcome == NN_RUNNING) {
    if (!is_finite) state->error = INFINITY;
    run->outcome = update(run);
  }
  if (run->trace.values) record(run, evaluation, reached);
  if (run->outcome == NN_RUNNING) {
    nn_run_scatter(run, state->weights, run->weights);
  } else {
    end(run, is_finite);
  }
}

void nn_run_step(nn_run *run, nn_evaluation evaluation) {
  take_step(run, evaluation, !(run->rule->reads_error && isnan(evaluation.error)));
}

nn_outcome nn_run_tell(nn_run *run, double error, const double *gradient) {
  if (run->outcome != NN_RUNNING) return run->outcome;
  nn_run_gather(run, gradient, run->state.gradient);
  take_step(run, (nn_evaluation){.error = error, .worst_miss = INFINITY},
            isfinite(error) && isfinite(nn_run_steepest(run)));
  return run->outcome;
}

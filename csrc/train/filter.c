/* The filter: take the fast pass's word where its bound leaves nothing that the rule or the loop
 * reads in doubt, and ask the exact pass otherwise. */
#include "filter.h"

enum { FAILURES_BEFORE_SKIPPING = 4, MOST_STEPS_SKIPPED = 32 };

bool nn_filter_attach(nn_run *run) {
  if (run->evaluator) return true;
  nn_filter_state draft = {.watch_left = nn_arena_take(&run->arena, run->weight_count, 1)};
  if (run->rule->reads == NN_READS_PRODUCTS) {
    draft.last_weights = nn_arena_matrix(&run->arena, run->weight_count, 1);
    draft.last_bound = nn_arena_matrix(&run->arena, run->state.count, 1);
  }
  run->evaluator = nn_arena_take(&run->arena, 1, sizeof draft);
  if (run->evaluator) *nn_filter_of(run) = draft;
  return run->evaluator != NULL;
}

/* For a rule that reads products. */
static double *last_gradient(const nn_run *run) {
  return ((const nn_rprop_state *)run->state.own)->last_gradient;
}

/* Rounding is monotonic, so each product lies between those of the extremes. */
static bool products_are_certain(const nn_run *run, const double *bound) {
  bool certain = true;
  for (size_t i = 0; i < run->state.count; i++) {
    double last = fabs(last_gradient(run)[i]), now = fabs(run->state.gradient[i]);
    double last_doubt = nn_filter_of(run)->last_is_rounded ? nn_filter_of(run)->last_bound[i] : 0;
    double doubt = bound ? bound[i] : 0;
    certain &=
        ((last - last_doubt) * (now - doubt) > 0) | ((last + last_doubt) * (now + doubt) == 0);
  }
  return certain;
}

static bool loop_goes_on(const nn_run *run, const double *bound) {
  /* lifesign prints the lowest max|g| so far, so a step that may set a record must be exact. */
  double floor = run->settings.threshold;
  if (run->settings.track_lowest) floor = nn_max(floor, run->lowest_threshold);
  for (size_t i = 0; i < run->state.count; i++) {
    if (fabs(run->state.gradient[i]) - bound[i] > floor) return true;
  }
  return false;
}

static bool step_is_certain(const nn_run *run, const double *bound) {
  const nn_rule *rule = run->rule;
  /* `is_decided` reads the rates, which the first step has yet to set. */
  return rule->reads != NN_READS_VALUES && loop_goes_on(run, bound) &&
         (rule->reads != NN_READS_PRODUCTS || products_are_certain(run, bound)) &&
         (!rule->is_decided ||
          (run->state.step > 0 && rule->is_decided(&run->state, &run->settings, bound)));
}

static void step_on_fast_gradient(nn_run *run, const double *bound) {
  if (run->rule->reads == NN_READS_PRODUCTS) {
    memcpy(nn_filter_of(run)->last_weights, run->weights, run->weight_count * sizeof(double));
    memcpy(nn_filter_of(run)->last_bound, bound, run->state.count * sizeof(double));
    nn_filter_of(run)->last_is_rounded = true;
  }
  nn_run_step(run, (nn_evaluation){.error = NAN});
}

static bool make_last_gradient_exact(nn_worker *worker, nn_run *run, nn_pacer *pacer) {
  if (!nn_exact_evaluate(&worker->exact, nn_filter_of(run)->last_weights, pacer)) return false;
  nn_run_gather(run, worker->exact.gradient, last_gradient(run));
  nn_filter_of(run)->last_is_rounded = false;
  return true;
}

/* The exact pass has just evaluated the run's weights. */
static bool step_on_exact_gradient(nn_worker *worker, nn_run *run, nn_pacer *pacer) {
  nn_run_gather(run, worker->exact.gradient, run->state.gradient);
  bool goes_on = nn_run_steepest(run) > run->settings.threshold;
  double error = NAN;
  if (!goes_on || nn_run_will_report(run)) {
    if (!nn_exact_error(&worker->exact, &error)) return false;
  }
  /* A run that stops at stepmax may be saved, and what is saved must not depend on the pass. */
  bool hits_stepmax = run->state.step + 1 >= run->settings.stepmax;
  if (goes_on && nn_filter_of(run)->last_is_rounded &&
      (hits_stepmax || !products_are_certain(run, NULL))) {
    if (!make_last_gradient_exact(worker, run, pacer)) return false;
  }
  nn_filter_of(run)->last_is_rounded = false;
  nn_run_step(run, (nn_evaluation){.error = error});
  return true;
}

static nn_status check_bound(const nn_worker *worker, nn_run *run, nn_message *message) {
  run->passes.checked_steps++;
  for (size_t i = 0; i < run->state.count; i++) {
    double exact = worker->exact.gradient[run->positions[i]], bound = worker->bound[i];
    double difference = fabs(run->state.gradient[i] - exact);
    if (isfinite(bound) && !(difference <= bound)) {
      return nn_fail(message, NN_UNSOUND,
                     "At step %.0f the fast gradient of weight %.0f is %.17g and the exact one "
                     "%.17g, though the error bound is %.3g. Please report this fault.",
                     run->state.step + 1, run->positions[i] + 1.0, run->state.gradient[i], exact,
                     bound);
    }
    if (difference > 0) run->passes.bound_used = nn_max(difference / bound, run->passes.bound_used);
  }
  return NN_OK;
}

static void note_failure(nn_run *run) {
  if (++nn_filter_of(run)->failures < FAILURES_BEFORE_SKIPPING) return;
  nn_filter_of(run)->steps_to_skip =
      nn_min_size(nn_filter_of(run)->failures - FAILURES_BEFORE_SKIPPING + 1, MOST_STEPS_SKIPPED);
}

nn_status nn_filtered_step(nn_worker *worker, nn_run *run, bool checks, nn_pacer *pacer,
                           nn_message *message) {
  bool must_be_exact = nn_run_will_report(run), skips = nn_filter_of(run)->steps_to_skip > 0;
  nn_certainty certainty = NN_UNBOUNDED;
  if (checks || !(must_be_exact || skips)) {
    certainty = nn_fast_evaluate_bounded(&worker->fast, run->weights, pacer);
  }
  if (certainty != NN_UNBOUNDED) {
    nn_run_gather(run, worker->fast.blocks->gradient, run->state.gradient);
    nn_run_gather(run, worker->fast.bound, worker->bound);
  }
  bool certain =
      !must_be_exact && certainty == NN_SIGNS_CERTAIN && step_is_certain(run, worker->bound);

  if ((checks || !certain) && !nn_exact_evaluate(&worker->exact, run->weights, pacer))
    return NN_STOPPED;
  if (checks && certainty != NN_UNBOUNDED && check_bound(worker, run, message) != NN_OK)
    return NN_UNSOUND;
  if (certain) {
    nn_filter_of(run)->failures = 0;
    step_on_fast_gradient(run, worker->bound);
    return NN_OK;
  }
  if (!step_on_exact_gradient(worker, run, pacer)) return NN_STOPPED;
  if (must_be_exact || run->outcome != NN_RUNNING) return NN_OK;
  run->passes.fallbacks++;
  if (skips) {
    nn_filter_of(run)->steps_to_skip--;
  } else {
    note_failure(run);
  }
  return NN_OK;
}

nn_status nn_exact_step(nn_worker *worker, nn_run *run, nn_pacer *pacer) {
  bool done = nn_exact_evaluate(&worker->exact, run->weights, pacer) &&
              step_on_exact_gradient(worker, run, pacer);
  return done ? NN_OK : NN_STOPPED;
}

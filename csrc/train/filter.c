/* The filter: take the fast pass's word where its bound leaves nothing that the rule or the loop
 * reads in doubt, and ask the exact pass otherwise. */
#include "trainer.h"

enum { FAILURES_BEFORE_SKIPPING = 4, MOST_STEPS_SKIPPED = 32 };

/* Rounding is monotonic, so each product lies between those of the extremes. */
static bool products_are_certain(const nn_run *run, const double *bound) {
  bool certain = true;
  for (size_t i = 0; i < run->state.count; i++) {
    double last = fabs(run->state.memory[i]), now = fabs(run->state.gradient[i]);
    double last_doubt = run->memory_is_rounded ? run->memory_bound[i] : 0;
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
          (run->state.is.step > 0 && rule->is_decided(&run->state, &run->settings, bound)));
}

static void step_on_fast_gradient(nn_run *run, const double *bound) {
  if (run->rule->reads == NN_READS_PRODUCTS) {
    memcpy(run->memory_weights, run->weights, run->weight_count * sizeof(double));
    memcpy(run->memory_bound, bound, run->state.count * sizeof(double));
    run->memory_is_rounded = true;
  }
  nn_run_step(run, NAN, INFINITY);
}

static bool make_memory_exact(nn_worker *worker, nn_run *run, nn_pacer *pacer) {
  if (!nn_exact_evaluate(&worker->exact, run->memory_weights, pacer)) return false;
  nn_run_gather(run, worker->exact.gradient, run->state.memory);
  run->memory_is_rounded = false;
  return true;
}

/* The exact pass has just evaluated the run's weights. */
static bool step_on_exact_gradient(nn_worker *worker, nn_run *run, nn_pacer *pacer) {
  nn_run_gather(run, worker->exact.gradient, run->state.gradient);
  bool has_tolerance = run->settings.options[NN_OPTION_TOLERANCE] > 0;
  bool goes_on = nn_run_steepest(run) > run->settings.threshold;
  double error = NAN, worst_miss = has_tolerance ? nn_exact_worst_miss(&worker->exact) : INFINITY;
  if (!goes_on || has_tolerance || run->rule->reads_error || nn_run_will_report(run)) {
    if (!nn_exact_error(&worker->exact, &error)) return false;
  }
  /* A run that stops at stepmax may be saved, and what is saved must not depend on the pass. */
  bool hits_stepmax = run->state.is.step + 1 >= run->settings.stepmax;
  if (goes_on && run->memory_is_rounded && (hits_stepmax || !products_are_certain(run, NULL))) {
    if (!make_memory_exact(worker, run, pacer)) return false;
  }
  run->memory_is_rounded = false;
  nn_run_step(run, error, worst_miss);
  return true;
}

static nn_status check_bound(const nn_worker *worker, nn_run *run, nn_message *message) {
  run->checked_steps++;
  for (size_t i = 0; i < run->state.count; i++) {
    double exact = worker->exact.gradient[run->positions[i]], bound = worker->bound[i];
    double difference = fabs(run->state.gradient[i] - exact);
    if (isfinite(bound) && !(difference <= bound)) {
      return nn_fail(message, NN_UNSOUND,
                     "At step %.0f the fast gradient of weight %.0f is %.17g and the exact one "
                     "%.17g, though the error bound is %.3g. Please report this fault.",
                     run->state.is.step + 1, run->positions[i] + 1.0, run->state.gradient[i], exact,
                     bound);
    }
    if (difference > 0) run->bound_used = nn_max(difference / bound, run->bound_used);
  }
  return NN_OK;
}

static void note_failure(nn_run *run) {
  if (++run->failures < FAILURES_BEFORE_SKIPPING) return;
  run->steps_to_skip =
      nn_min_size(run->failures - FAILURES_BEFORE_SKIPPING + 1, MOST_STEPS_SKIPPED);
}

static nn_status filtered_step(nn_worker *worker, nn_run *run, bool checks, nn_pacer *pacer,
                               nn_message *message) {
  bool must_be_exact = nn_run_will_report(run), skips = run->steps_to_skip > 0;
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
    run->failures = 0;
    step_on_fast_gradient(run, worker->bound);
    return NN_OK;
  }
  if (!step_on_exact_gradient(worker, run, pacer)) return NN_STOPPED;
  if (must_be_exact || run->outcome != NN_RUNNING) return NN_OK;
  run->fallbacks++;
  if (skips) {
    run->steps_to_skip--;
  } else {
    note_failure(run);
  }
  return NN_OK;
}

static bool fast_step(nn_worker *worker, nn_run *run, nn_pacer *pacer) {
  nn_fast_set_weights(&worker->fast, run->weights);
  const nn_tile_totals *totals = nn_fast_evaluate(&worker->fast, pacer);
  if (!totals) return false;
  nn_run_gather(run, totals->gradient, run->state.gradient);
  nn_run_step(run, totals->error, totals->worst_miss);
  return true;
}

nn_status nn_trainer_step(const nn_trainer *trainer, nn_worker *worker, nn_run *run,
                          nn_pacer *pacer, nn_message *message) {
  switch (trainer->method) {
    case NN_FAST_ONLY:
      return fast_step(worker, run, pacer) ? NN_OK : NN_STOPPED;
    case NN_EXACT_ONLY:
      return nn_exact_evaluate(&worker->exact, run->weights, pacer) &&
                     step_on_exact_gradient(worker, run, pacer)
                 ? NN_OK
                 : NN_STOPPED;
    default:
      return filtered_step(worker, run, trainer->method == NN_CHECKED, pacer, message);
  }
}

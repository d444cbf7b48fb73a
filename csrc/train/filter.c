/* The filter: take the fast pass's word where its bound leaves nothing that the rule or the loop
 * reads in doubt, and ask the exact pass otherwise. */
#include "filter.h"

/* How many steps that the fast pass decides make up for one that it leaves in doubt. Both passes
 * spend about the same on a weight, and the exact one three times as much on a unit. */
static double successes_to_a_failure(const nn_layout *layout) {
  const double unit_work = 40 * (double)layout->unit_count,
               weight_work = (double)layout->weight_count;
  return (weight_work + unit_work) / (0.1 * weight_work + 2 * unit_work);
}

bool nn_filter_attach(nn_run *run, const nn_layout *layout) {
  if (run->evaluator) return true;
  nn_filter_state draft = {.fast = nn_backoff_for(successes_to_a_failure(layout))};
  nn_bound_state_init(&draft.bound, layout, &run->arena);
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
NN_ALWAYS_INLINE bool each_product_is_certain(const nn_run *run, const double *bound,
                                              double share) {
  const nn_filter_state *filter = nn_filter_of(run);
  const double *last_gradients = last_gradient(run), last_share = filter->last_is_rounded;
  int64_t in_doubt = 0;
  NN_EACH_WEIGHT (i, &run->state) {
    double last = fabs(last_gradients[i]), now = fabs(run->state.gradient[i]);
    double last_doubt = last_share * filter->last_bound[i], doubt = share * bound[i];
    in_doubt |= -(int64_t)!(((last - last_doubt) * (now - doubt) > 0) |
                            ((last + last_doubt) * (now + doubt) == 0));
  }
  return !in_doubt;
}

/* `share` is 1 for a gradient within `bound`, and 0 for an exact one. */
NN_VECTORISED(bool, products_are_certain, each_product_is_certain,
              (const nn_run *run, const double *bound, double share), (run, bound, share))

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
         (rule->reads != NN_READS_PRODUCTS || products_are_certain(run, bound, 1)) &&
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
      (hits_stepmax || !products_are_certain(run, nn_filter_of(run)->last_bound, 0))) {
    if (!make_last_gradient_exact(worker, run, pacer)) return false;
  }
  nn_filter_of(run)->last_is_rounded = false;
  nn_run_step(run, (nn_evaluation){.error = error});
  return true;
}

/* Gives the run the fast pass's gradient, and the worker its bound, if there is one. */
static nn_certainty take_fast_gradient(nn_worker *worker, nn_run *run, nn_certainty certainty) {
  if (certainty != NN_UNBOUNDED) {
    nn_run_gather(run, worker->fast.blocks->gradient, run->state.gradient);
    nn_run_gather(run, worker->fast.bound, worker->bound);
  }
  return certainty;
}

static nn_status check_bound(const nn_worker *worker, nn_run *run, nn_message *message) {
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

/* Holds every tier against the exact pass, whether or not the step needs it. */
static nn_status check_tiers(nn_worker *worker, nn_run *run, nn_pacer *pacer, nn_message *message) {
  if (!nn_exact_evaluate(&worker->exact, run->weights, pacer)) return NN_STOPPED;
  bool is_checked = false;
  for (nn_tier tier = NN_COARSE; tier <= NN_BY_ROWS; tier++) {
    const nn_certainty certainty =
        nn_fast_evaluate_tier(&worker->fast, &nn_filter_of(run)->bound, run->weights, tier, pacer);
    if (take_fast_gradient(worker, run, certainty) == NN_UNBOUNDED) continue;
    if (check_bound(worker, run, message) != NN_OK) return NN_UNSOUND;
    is_checked = true;
  }
  run->passes.checked_steps += is_checked;
  return NN_OK;
}

nn_status nn_filtered_step(nn_worker *worker, nn_run *run, bool checks, nn_pacer *pacer,
                           nn_message *message) {
  const nn_status status = checks ? check_tiers(worker, run, pacer, message) : NN_OK;
  if (status != NN_OK) return status;
  nn_filter_state *filter = nn_filter_of(run);
  const bool must_be_exact = nn_run_will_report(run), skips = !checks && filter->fast.waiting > 0;
  bool is_last = run->state.step + 1 >= run->settings.stepmax;
  if (!must_be_exact && !skips && !filter->is_at_last_step) {
    const nn_certainty certainty = take_fast_gradient(
        worker, run, nn_fast_evaluate_bounded(&worker->fast, &filter->bound, run->weights, pacer));
    if (certainty == NN_SIGNS_CERTAIN && step_is_certain(run, worker->bound)) {
      nn_note_attempt(&filter->fast, true);
      step_on_fast_gradient(run, worker->bound);
      return NN_OK;
    }
    is_last = certainty != NN_UNBOUNDED && nn_run_steepest(run) <= run->settings.threshold;
  }
  filter->is_at_last_step = is_last && worker->puts_off_last_steps;
  if (filter->is_at_last_step) return NN_OK;
  if (!checks && !nn_exact_evaluate(&worker->exact, run->weights, pacer)) return NN_STOPPED;
  if (!step_on_exact_gradient(worker, run, pacer)) return NN_STOPPED;
  if (must_be_exact || run->outcome != NN_RUNNING) return NN_OK;
  run->passes.fallbacks++;
  if (skips) {
    filter->fast.waiting--;
  } else {
    nn_note_attempt(&filter->fast, false);
  }
  return NN_OK;
}

nn_status nn_exact_step(nn_worker *worker, nn_run *run, nn_pacer *pacer) {
  bool done = nn_exact_evaluate(&worker->exact, run->weights, pacer) &&
              step_on_exact_gradient(worker, run, pacer);
  return done ? NN_OK : NN_STOPPED;
}

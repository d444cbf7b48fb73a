/* Why a run failed, or why its model is no good, from its data and the run itself. */
#include "trainer.h"

#include "../support/table.h"

/* Start weights are standard normal and steps at most 0.1, which suits values below this. */
static const double UNSCALED_ABOVE = 20;
/* A layer whose mean |slope| is below this is saturated. */
static const double SATURATED_BELOW = 0.01;
/* The squared error, as a share of that of the targets' means. */
static const double POOR_ABOVE = 0.5, CONSTANT_ABOVE = 0.9999, WORSE_ABOVE = 1.5;
/* The share of the error that as many steps again would remove. */
static const double FLAT_BELOW = 0.05;
/* Min-max scaling can overshoot by a rounding. */
static const double RANGE_LEEWAY = 1e-6;
/* A budget smaller than this asks for a network that is not yet trained. */
enum { FEWEST_STEPS_JUDGED = 100 };

static bool targets_are_out_of_range(const nn_trainer *trainer) {
  const nn_problem *problem = &trainer->problem;
  const nn_activation_traits *range = nn_activation_traits_of(problem->output.kind);
  if (!range || isinf(range->lowest)) return false;
  bool is_outside = false;
  for (size_t i = 0; i < problem->rows * nn_output_count(problem->layout); i++) {
    is_outside |= (trainer->targets[i] < range->lowest - RANGE_LEEWAY) |
                  (trainer->targets[i] > range->highest + RANGE_LEEWAY);
  }
  return is_outside;
}

static bool inputs_are_unscaled(const nn_trainer *trainer) {
  const nn_problem *problem = &trainer->whole->problem;
  if (trainer->settings.scale) return false;
  nn_arena arena = {0};
  double *largest = nn_arena_matrix(&arena, problem->layout->sizes[0], 1), most = 0;
  if (largest) {
    nn_table_find_largest(problem->inputs, problem->rows, problem->layout->sizes[0], largest);
    most = nn_largest_magnitude(largest, problem->layout->sizes[0]);
  }
  nn_arena_free(arena);
  return most > UNSCALED_ABOVE;
}

static bool response_is_unscaled(const nn_trainer *trainer) {
  size_t count = trainer->problem.rows * nn_output_count(trainer->problem.layout);
  return !trainer->settings.scale && trainer->problem.output.kind == NN_LINEAR &&
         nn_largest_magnitude(trainer->targets, count) > UNSCALED_ABOVE;
}

/* 1 - R^2 of the outputs in hand, or 0 where no target varies. */
static double unexplained_share(const nn_trainer *whole) {
  const nn_problem *problem = &whole->problem;
  const double *outputs = whole->workers[0]->exact.outputs, *targets = whole->targets;
  double missed = 0, varied = 0;
  for (size_t j = 0; j < nn_output_count(problem->layout); j++) {
    double weight = 0, sum = 0, squares = 0;
    const double origin = *targets;
    for (size_t i = 0; i < problem->rows; i++, outputs++, targets++) {
      double w = nn_case_weight(problem, i), offset = *targets - origin, miss = *targets - *outputs;
      weight += w, sum += w * offset, squares += w * offset * offset, missed += w * miss * miss;
    }
    varied += squares - sum * sum / weight;
  }
  return varied > 0 ? missed / varied : 0;
}

/* Judges by the first block of rows. */
static nn_status find_saturation(nn_trainer *whole, const double *weights, bool *is_saturated,
                                 nn_message *message) {
  nn_forward *forward = &whole->workers[0]->exact.forward;
  const nn_layout *layout = whole->problem.layout;
  nn_cancel_token token;
  nn_pacer pacer = nn_pacer_begin(&token, &whole->problem);
  if (!nn_forward_block(forward, weights, 0, &pacer)) return nn_fail_as_stopped(message);
  *is_saturated = false;
  for (size_t l = 0; l < layout->layer_count; l++) {
    size_t count = forward->rows * layout->sizes[l + 1];
    double sum = 0, *slopes = forward->scratch;
    for (size_t i = 0; i < count; i++) slopes[i] = 1;
    nn_forward_times_slope(forward, l, slopes, slopes);
    for (size_t i = 0; i < count; i++) sum += fabs(slopes[i]);
    *is_saturated |= sum < SATURATED_BELOW * (double)count;
  }
  return NN_OK;
}

/* Its steps are a multiple of the gradient, which a high rate can make huge. */
static bool has_plain_rate(const nn_trainer *trainer) {
  return nn_rule_of(&trainer->settings)->takes == NN_TAKES_RATE;
}

static nn_status judge_model(nn_trainer *trainer, const double *weights, nn_cause *cause,
                             nn_message *message) {
  const double unexplained = unexplained_share(trainer->whole);
  if (!(unexplained > POOR_ABOVE)) return NN_OK;
  bool is_saturated = false;
  nn_status status = find_saturation(trainer->whole, weights, &is_saturated, message);
  if (is_saturated) {
    /* A decay makes a constant on purpose where the data hold no signal. */
    bool is_stuck = unexplained > CONSTANT_ABOVE && trainer->settings.decay == 0;
    *cause = inputs_are_unscaled(trainer)    ? NN_SATURATED_BY_INPUTS
             : response_is_unscaled(trainer) ? NN_SATURATED_BY_RESPONSE
             : is_stuck                      ? NN_SATURATED
                                             : NN_NO_CAUSE;
  }
  if (*cause == NN_SATURATED && has_plain_rate(trainer)) *cause = NN_RATE_TOO_HIGH;
  /* Fixed weights and custom losses may aim at something other than the mean. */
  bool aims_at_mean =
      !trainer->problem.layout->constants && trainer->problem.loss.kind != NN_CUSTOM_LOSS;
  if (*cause == NN_NO_CAUSE && aims_at_mean && unexplained > WORSE_ABOVE)
    *cause = NN_WORSE_THAN_MEAN;
  return status;
}

static nn_status judge_progress(nn_trainer *trainer, const nn_run *run, nn_cause *cause,
                                nn_message *message) {
  const double steps = run->state.step, since = steps - run->checkpoint_step;
  *cause = NN_STILL_FALLING;
  if (run->checkpoint_step == 0 || since < steps / 20 || steps < FEWEST_STEPS_JUDGED) return NN_OK;
  double before = 0, after = 0;
  nn_status status = nn_trainer_error(trainer, run->checkpoint, &before, message);
  if (status == NN_OK) status = nn_trainer_error(trainer, run->weights, &after, message);
  if ((before - after) * steps / since < FLAT_BELOW * fabs(after)) *cause = NN_FLAT_ERROR;
  return status;
}

nn_status nn_diagnose(nn_trainer *trainer, const nn_run *run, const double *weights,
                      nn_report *report, nn_message *message) {
  nn_cause *cause = &report->cause;
  if (report->usable) {
    /* A huge threshold is how scripts ask for untrained weights. */
    if (report->steps == 1 && run->settings.threshold >= 1) return NN_OK;
    if (targets_are_out_of_range(trainer)) *cause = NN_OUT_OF_RANGE;
    bool is_untrained = report->outcome == NN_BUDGET && report->steps < FEWEST_STEPS_JUDGED;
    return *cause || is_untrained ? NN_OK : judge_model(trainer, weights, cause, message);
  }
  if (report->outcome == NN_NON_FINITE || isnan(report->error)) {
    bool overshot = has_plain_rate(trainer) && report->steps > 1;
    bool is_undefined = nn_problem_head(&trainer->problem)->kind == NN_HEAD_OTHER_CE;
    *cause = is_undefined ? NN_UNDEFINED_ERROR : overshot ? NN_RATE_TOO_HIGH : NN_OVERFLOW;
  } else if (*cause == NN_NO_CAUSE) {
    *cause = targets_are_out_of_range(trainer) ? NN_OUT_OF_RANGE
             : report->outcome == NN_BRACKETED ? NN_NO_STEP_HELPS
             : inputs_are_unscaled(trainer)    ? NN_UNSCALED_INPUTS
             : response_is_unscaled(trainer)   ? NN_UNSCALED_RESPONSE
                                               : NN_NO_CAUSE;
  }
  if (*cause) return NN_OK;
  bool is_lost = has_plain_rate(trainer) && report->steps >= FEWEST_STEPS_JUDGED &&
                 unexplained_share(trainer->whole) > 1;
  nn_status status = is_lost ? judge_model(trainer, weights, cause, message) : NN_OK;
  return status != NN_OK || *cause == NN_RATE_TOO_HIGH
             ? status
             : judge_progress(trainer, run, cause, message);
}

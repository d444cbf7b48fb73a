/* Sets a problem up for training: its rows, its units, and the pass that evaluates it. */
#include "trainer.h"

#include "../evaluate/exact/host.h"
#include "../support/table.h"
#include "outliers.h"

static bool is_in_neuralnet(const nn_problem *problem, const nn_settings *settings) {
  return nn_rule_of(settings)->in_neuralnet && nn_problem_is_in_neuralnet(problem) &&
         !problem->case_weights && !problem->held_out && settings->decay == 0 && !settings->scale &&
         !nn_option_is_set(settings, NN_OPTION_AT_STEPMAX) &&
         !nn_option_is_set(settings, NN_OPTION_STARTS);
}

static nn_method choose_method(const nn_trainer *trainer) {
  const nn_problem *problem = &trainer->problem;
  double pass = trainer->settings.options[NN_OPTION_PASS];
  bool fast_can = !nn_problem_has_callback(problem) && nn_problem_head(problem)->has_fast_pass;
  if (!fast_can || pass == NN_PASS_EXACT) return NN_EXACT_ONLY;
  if (!trainer->in_neuralnet) return NN_FAST_ONLY;
  if (!nn_bound_holds(problem)) return NN_EXACT_ONLY;
  if (pass == NN_PASS_CHECK) return NN_CHECKED;
  return nn_rule_of(&trainer->settings)->reads == NN_READS_VALUES ? NN_EXACT_ONLY : NN_FILTERED;
}

/* A trainer of exactly this problem, or NULL for lack of memory. */
static nn_trainer *trainer_of(const nn_problem *problem, const nn_settings *settings,
                              bool in_neuralnet) {
  nn_arena arena = {0};
  const size_t outputs = nn_output_count(problem->layout);
  double *targets = nn_arena_matrix(&arena, problem->rows, outputs);
  nn_trainer *trainer = nn_arena_take(&arena, 1, sizeof *trainer);
  if (!trainer) {
    nn_arena_free(arena);
    return NULL;
  }
  trainer->arena = arena;
  trainer->problem = *problem;
  trainer->settings = *settings;
  trainer->in_neuralnet = in_neuralnet;
  if (!in_neuralnet) trainer->problem.arithmetic = (nn_arithmetic){0};
  trainer->kernel = nn_kernel_named(nn_settings_kernel(settings));
  trainer->method = choose_method(trainer);
  trainer->targets = targets;
  trainer->whole = trainer;
  nn_table_copy(problem->targets, 0, problem->rows, outputs, targets, problem->rows);
  return trainer;
}

/* The rows that are held out, or those that are not, less any whose case weight is 0. */
static nn_problem select_rows(const nn_problem *problem, bool held_out, nn_table_view *views,
                              nn_arena *arena) {
  nn_problem part = *problem;
  part.inputs.view = &views[0], part.targets.view = &views[1], part.held_out = NULL;
  if (!problem->held_out && !problem->case_weights) return part;
  uint32_t *rows = nn_arena_take(arena, problem->rows, sizeof *rows);
  double *weights = problem->case_weights ? nn_arena_matrix(arena, problem->rows, 1) : NULL;
  part.rows = 0, part.case_weights = weights;
  for (size_t i = 0; i < problem->rows && !arena->failed; i++) {
    if ((problem->held_out && problem->held_out[i]) != held_out || nn_case_weight(problem, i) == 0)
      continue;
    if (weights) weights[part.rows] = problem->case_weights[i];
    rows[part.rows++] = (uint32_t)i;
  }
  if (part.rows < problem->rows) views[0].rows = views[1].rows = rows;
  return part;
}

static void standardise(nn_table_view *views, const nn_scaling *scaling) {
  views[0].centres = scaling->inputs.centres, views[0].factors = scaling->inputs.factors;
  views[1].centres = scaling->targets.centres, views[1].factors = scaling->targets.factors;
}

/* Reports cover every row, but their error is that of the training rows. */
static nn_problem with_held_out_at_zero(const nn_problem *problem, nn_arena *arena) {
  nn_problem whole = *problem;
  if (!problem->held_out) return whole;
  double *weights = nn_arena_matrix(arena, problem->rows, 1);
  for (size_t i = 0; weights && i < problem->rows; i++) {
    weights[i] = problem->held_out[i] ? 0 : nn_case_weight(problem, i);
  }
  whole.case_weights = weights;
  return whole;
}

/* What the three trainers borrow is in `arena`, which the caller frees unless one is created. */
static nn_status create_with_views(const nn_problem *problem, const nn_settings *settings,
                                   nn_arena *arena, nn_trainer **created, nn_message *message) {
  nn_table_view *views = nn_arena_take(arena, 4, sizeof *views);
  if (!views) return nn_fail_for_memory(message);
  nn_problem training = select_rows(problem, false, views, arena), held_out = {0};
  if (problem->held_out) held_out = select_rows(problem, true, views + 2, arena);
  nn_problem whole = with_held_out_at_zero(problem, arena);
  if (arena->failed) return nn_fail_for_memory(message);
  if (training.rows == 0 || (problem->held_out && held_out.rows == 0)) {
    return nn_fail(message, NN_INVALID, "'validation' leaves no row to %s on.",
                   training.rows ? "validate" : "train");
  }
  nn_scaling scaling = settings->scale ? nn_scaling_of(&training, arena) : (nn_scaling){0};
  if (arena->failed) return nn_fail_for_memory(message);
  standardise(views, &scaling), standardise(views + 2, &scaling);
  if (problem->held_out) nn_drop_stray_rows(&training, &held_out, views + 2, arena);
  if (arena->failed) return nn_fail_for_memory(message);

  nn_trainer *trainer = trainer_of(&training, settings, false);
  if (!trainer) return nn_fail_for_memory(message);
  trainer->scaling = scaling;
  trainer->whole = trainer_of(&whole, settings, false);
  if (problem->held_out) trainer->validation = trainer_of(&held_out, settings, false);
  if (!trainer->whole || (problem->held_out && !trainer->validation)) {
    nn_trainer_free(trainer);
    return nn_fail_for_memory(message);
  }
  trainer->views = *arena;
  *created = trainer;
  return NN_OK;
}

nn_status nn_trainer_new(const nn_problem *problem, const nn_settings *settings,
                         nn_trainer **created, nn_message *message) {
  *created = NULL;
  if (!problem->case_weights && !problem->held_out && !settings->scale) {
    *created = trainer_of(problem, settings, is_in_neuralnet(problem, settings));
    return *created ? NN_OK : nn_fail_for_memory(message);
  }
  nn_arena arena = {0};
  nn_status status = create_with_views(problem, settings, &arena, created, message);
  if (status != NN_OK) nn_arena_free(arena);
  return status;
}

nn_status nn_check_training(const nn_problem *problem, const nn_settings *settings,
                            nn_message *message) {
  nn_status status = nn_settings_check(settings, message);
  if (status != NN_OK) return status;
  if (!nn_kernel_named(nn_settings_kernel(settings))) {
    const char *name;
    nn_fail(message, NN_INVALID, "'kernel' in 'control' must be one that this processor has:");
    for (size_t i = 0; (name = nn_kernel_name(i)); i++) nn_message_list(message, i, name);
    return NN_INVALID;
  }
  if (nn_option_is_set(settings, NN_OPTION_PATIENCE) && !problem->held_out) {
    return nn_fail(message, NN_INVALID,
                   "'patience' in 'control' has no effect without 'validation'.");
  }
  status = nn_check_build(message);
  return status == NN_OK ? nn_check_problem(problem, message) : status;
}

nn_status nn_trainer_create(const nn_problem *problem, const nn_settings *settings,
                            nn_trainer **created, nn_message *message) {
  *created = NULL;
  nn_status status = nn_check_training(problem, settings, message);
  return status == NN_OK ? nn_trainer_new(problem, settings, created, message) : status;
}

void nn_trainer_free(nn_trainer *trainer) {
  if (!trainer) return;
  for (size_t i = 0; i < NN_MAX_THREADS; i++) {
    if (trainer->workers[i]) nn_arena_free(trainer->workers[i]->arena);
  }
  nn_trainer_free(trainer->validation);
  if (trainer->whole != trainer) nn_trainer_free(trainer->whole);
  nn_arena_free(trainer->views);
  nn_arena_free(trainer->arena);
}

bool nn_trainer_in_neuralnet(const nn_trainer *trainer) { return trainer->in_neuralnet; }

bool nn_trainer_has_binary_targets(const nn_trainer *trainer) {
  const nn_problem *whole = &trainer->whole->problem;
  return nn_targets_are_binary(whole->targets, whole->rows, nn_output_count(whole->layout));
}

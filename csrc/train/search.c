/* Chooses the decay and the size by cross-validation. */
#include "decay_path.h"

#include <stdlib.h>

#include "../support/table.h"
#include "fold_scores.h"
#include "outliers.h"

static const double DEFAULT_DECAYS[] = {30,   10,   3,     1,     0.3,    0.1,
                                        0.03, 0.01, 0.003, 0.001, 0.0003, 0.0001};
/* A net that starts from the last decay's weights needs only this share of `stepmax`. */
static const double SHARE_OF_STEPS = 0.4;
enum {
  NETS_A_FOLD = 2,
  DEFAULT_FOLDS = 5,
  FOLDS_OF_LARGE_DATA = 3,
  LARGE_ROWS = 10000,
  MOST_FOLDS = 1000,
  MOST_CANDIDATES = 1000
};

struct nn_search {
  nn_arena arena;
  nn_search_result result;
};

static size_t count_weighted_rows(const nn_problem *problem, double *mean_weight) {
  size_t rows = 0;
  double total = 0;
  for (size_t i = 0; i < problem->rows; i++) {
    rows += nn_case_weight(problem, i) > 0, total += nn_case_weight(problem, i);
  }
  *mean_weight = total / (double)rows;
  return rows;
}

static bool response_varies(const nn_problem *problem) {
  size_t first = 0;
  while (nn_case_weight(problem, first) == 0) first++;
  for (size_t j = 0; j < nn_output_count(problem->layout); j++) {
    for (size_t i = first; i < problem->rows; i++) {
      bool differs = nn_table_at(problem->targets, i, j) != nn_table_at(problem->targets, first, j);
      if (differs && nn_case_weight(problem, i) > 0) return true;
    }
  }
  return false;
}

static nn_status check_plan(const nn_problem *problem, const nn_search_plan *plan,
                            nn_message *message) {
  if (problem->held_out) {
    return nn_fail(message, NN_INVALID,
                   "Cross-validation holds rows out itself: leave out 'validation'.");
  }
  if (!response_varies(problem)) {
    return nn_fail(message, NN_INVALID, "The response is constant, so there is nothing to learn.");
  }
  if (plan->layout_count < 1 || plan->layout_count > MOST_CANDIDATES ||
      plan->decay_count > MOST_CANDIDATES) {
    return nn_fail(message, NN_INVALID, "'hidden' and 'decay' may each offer 1 to %d choices.",
                   MOST_CANDIDATES);
  }
  for (size_t i = 0; i < plan->decay_count; i++) {
    if (plan->decays[i] >= 0 && isfinite(plan->decays[i])) continue;
    return nn_fail(message, NN_INVALID, "'decay' must be finite numbers of at least 0.");
  }
  for (size_t i = 0; i < plan->layout_count; i++) {
    if (plan->layouts[i]->sizes[0] == problem->layout->sizes[0] &&
        nn_output_count(plan->layouts[i]) == nn_output_count(problem->layout)) {
      continue;
    }
    return nn_fail(message, NN_INVALID, "A layout does not fit the data.");
  }
  return NN_OK;
}

/* Numbers the folds that have a row of some weight, from 0. */
static nn_status take_folds(const nn_problem *problem, const int32_t *given, int32_t *fold_of_row,
                            size_t *count, nn_message *message) {
  int32_t numbers[MOST_FOLDS] = {0};
  for (size_t i = 0; i < problem->rows; i++) {
    if (given[i] < 0 || given[i] >= MOST_FOLDS) {
      return nn_fail(message, NN_INVALID, "'folds' may name at most %d folds.", MOST_FOLDS);
    }
    numbers[given[i]] |= nn_case_weight(problem, i) > 0;
  }
  *count = 0;
  for (size_t f = 0; f < MOST_FOLDS; f++) numbers[f] = numbers[f] ? (int32_t)(*count)++ : 0;
  for (size_t i = 0; i < problem->rows; i++) fold_of_row[i] = numbers[given[i]];
  return *count > 1 ? NN_OK : nn_fail(message, NN_INVALID, "'folds' must name at least two folds.");
}

static nn_status draw_folds(const nn_problem *problem, const nn_search_plan *plan, size_t rows,
                            int32_t *fold_of_row, size_t *count, nn_message *message) {
  double asked = plan->fold_count, most = (double)nn_min_size(rows, MOST_FOLDS);
  if (isnan(asked)) asked = nn_min(rows > LARGE_ROWS ? FOLDS_OF_LARGE_DATA : DEFAULT_FOLDS, most);
  if (!nn_is_whole(asked, 2, most)) {
    return nn_fail(message, NN_INVALID,
                   "'folds' must be a whole number from 2 to %.0f, or a fold for each row.", most);
  }
  *count = (size_t)asked;
  return nn_draw_folds(problem, *count, plan->seed, fold_of_row) ? NN_OK
                                                                 : nn_fail_for_memory(message);
}

static int descending(const void *a, const void *b) {
  return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

static size_t lowest_of(const nn_candidate *candidates, size_t count) {
  size_t best = 0;
  for (size_t i = 1; i < count; i++) {
    if (candidates[i].loss < candidates[best].loss || isnan(candidates[best].loss)) best = i;
  }
  return best;
}

static nn_status try_layout(nn_path_plan path, const nn_layout *layout, nn_candidate *candidates,
                            size_t *tried, double *constant_loss, nn_message *message) {
  nn_problem problem = *path.problem;
  problem.layout = layout;
  path.problem = &problem;
  if (layout->layer_count == 1) path.nets_a_fold = 1; /* every start ends at the same weights */
  if (nn_problem_has_callback(&problem)) path.threads = 1;
  return nn_follow_path(&path, candidates, tried, constant_loss, message);
}

static nn_status compare_layouts(const nn_path_plan *path, const nn_search_plan *plan,
                                 nn_candidate *candidates, nn_search_result *result,
                                 nn_message *message) {
  const nn_layout *first = path->problem->layout;
  nn_layout *linear;
  size_t tried = 0;
  nn_status status =
      nn_layout_create(first->sizes[0], NULL, 0, nn_output_count(first), 1, &linear, message);
  if (status == NN_OK)
    status = try_layout(*path, linear, candidates, &tried, &result->constant_loss, message);
  nn_layout_free(linear);
  if (status != NN_OK) return status;
  if (isnan(result->constant_loss)) {
    return nn_fail(message, NN_INVALID,
                   "No class has rows in two folds, so no fold can judge a model. Use more rows, "
                   "or other 'folds'.");
  }
  result->linear_loss = candidates[lowest_of(candidates, tried)].loss;
  for (size_t l = 0; l < plan->layout_count && status == NN_OK; l++) {
    status = try_layout(*path, plan->layouts[l], candidates + result->candidate_count, &tried,
                        &result->constant_loss, message);
    for (size_t i = 0; i < tried && status == NN_OK; i++)
      candidates[result->candidate_count++].layout = l;
  }
  result->best = lowest_of(candidates, result->candidate_count);
  return status;
}

static nn_status run_search(nn_search *search, const nn_problem *problem, nn_settings settings,
                            const nn_search_plan *plan, size_t threads, nn_message *message) {
  const size_t decay_count = plan->decay_count ? plan->decay_count : NN_COUNT(DEFAULT_DECAYS);
  double *decays = nn_arena_matrix(&search->arena, decay_count, 1), mean_weight;
  int32_t *fold_of_row = nn_arena_take(&search->arena, problem->rows, sizeof *fold_of_row);
  nn_candidate *candidates =
      nn_arena_take(&search->arena, decay_count * plan->layout_count, sizeof *candidates);
  if (search->arena.failed) return nn_fail_for_memory(message);
  nn_search_result *result = &search->result;
  *result = (nn_search_result){
      .candidates = candidates, .measure = nn_measure_name(problem), .fold_of_row = fold_of_row};
  result->outlier = settings.scale ? nn_find_outlier(problem) : (nn_outlier){0, NAN};

  const size_t rows = count_weighted_rows(problem, &mean_weight);
  for (size_t i = 0; i < decay_count; i++) {
    decays[i] = plan->decay_count ? plan->decays[i] : mean_weight * DEFAULT_DECAYS[i];
  }
  qsort(decays, decay_count, sizeof *decays, descending);
  nn_status status =
      plan->fold_of_row
          ? take_folds(problem, plan->fold_of_row, fold_of_row, &result->fold_count, message)
          : draw_folds(problem, plan, rows, fold_of_row, &result->fold_count, message);
  if (status != NN_OK) return status;
  settings.trace = NN_NO_TRACE;
  settings.stepmax = ceil(settings.stepmax * SHARE_OF_STEPS);
  nn_path_plan path = {.problem = problem,
                       .settings = settings,
                       .fold_of_row = fold_of_row,
                       .fold_count = result->fold_count,
                       .nets_a_fold = NETS_A_FOLD,
                       .decays = decays,
                       .decay_count = decay_count,
                       .may_end_early = plan->decay_count == 0,
                       .seed = plan->seed,
                       .threads = nn_min_size(threads, NN_MAX_THREADS)};
  return compare_layouts(&path, plan, candidates, result, message);
}

nn_status nn_search_create(const nn_problem *problem, const nn_settings *settings,
                           const nn_search_plan *plan, size_t threads, nn_search **created,
                           nn_message *message) {
  *created = NULL;
  nn_status status = nn_check_training(problem, settings, message);
  if (status == NN_OK) status = check_plan(problem, plan, message);
  if (status != NN_OK) return status;
  nn_arena arena = {0};
  nn_search *search = nn_arena_take(&arena, 1, sizeof *search);
  if (!search) return nn_fail_for_memory(message);
  search->arena = arena;
  status = run_search(search, problem, *settings, plan, threads, message);
  if (status == NN_OK) {
    *created = search;
  } else {
    nn_search_free(search);
  }
  return status;
}

nn_search_result nn_search_result_of(const nn_search *search) { return search->result; }

void nn_search_free(nn_search *search) {
  if (search) nn_arena_free(search->arena);
}

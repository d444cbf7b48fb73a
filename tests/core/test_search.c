/* Cross-validation. */
#include "support.h"

static nn_settings search_settings(void) {
  nn_settings settings = settings_for("lbfgs", 60, "auto", "auto");
  settings.scale = 1, settings.threshold = 1e-7;
  CHECK(nn_settings_set(&settings, "at_stepmax", 0, "stop", &message) == NN_OK);
  return settings;
}

static nn_search *search(const example *e, nn_search_plan plan, size_t threads) {
  const nn_layout *layout = e->layout;
  nn_settings settings = search_settings();
  nn_search *done;
  plan.layouts = &layout, plan.layout_count = 1;
  nn_search_create(&e->problem, &settings, &plan, threads, &done, &message);
  return done;
}

TEST(threads_change_no_search) {
  for (int i = 0; i < scaled(4); i++) {
    recipe r = random_recipe(80);
    r.rows += 30, r.data = UNSCALED;
    example *e = make_example(r);
    nn_search_plan plan = {.fold_count = NAN, .seed = normal()};
    nn_search *alone = search(e, plan, 1), *shared = search(e, plan, 3);
    CHECK(alone && shared);
    nn_search_result a = nn_search_result_of(alone), b = nn_search_result_of(shared);
    CHECK(a.candidate_count == b.candidate_count && a.linear_loss == b.linear_loss);
    CHECK(memcmp(a.candidates, b.candidates, a.candidate_count * sizeof *a.candidates) == 0);
    for (size_t k = 0; k < a.candidate_count; k++)
      CHECK(a.candidates[a.best].loss <= a.candidates[k].loss);
    nn_search_free(alone), nn_search_free(shared), free_example(e);
  }
}

TEST(the_losses_of_a_line_are_those_of_least_squares_in_each_fold) {
  enum { ROWS = 40, FOLDS = 4 };
  example *e = make_example(
      (recipe){.rows = ROWS, .inputs = 1, .outputs = 1, .data = UNSCALED, .repetitions = 1});
  const double *x = e->inputs[0], *y = e->targets[0];
  int32_t folds[ROWS];
  for (int i = 0; i < ROWS; i++) folds[i] = 2 * (i % FOLDS);
  double line = 0, constant = 0;
  for (int f = 0; f < FOLDS; f++) {
    double n = 0, sx = 0, sy = 0, sxx = 0, sxy = 0;
    for (int i = 0; i < ROWS; i++) {
      if (i % FOLDS != f) n++, sx += x[i], sy += y[i], sxx += x[i] * x[i], sxy += x[i] * y[i];
    }
    double slope = (n * sxy - sx * sy) / (n * sxx - sx * sx);
    for (int i = f; i < ROWS; i += FOLDS) {
      line += pow(y[i] - sy / n - slope * (x[i] - sx / n), 2) / ROWS;
      constant += pow(y[i] - sy / n, 2) / ROWS;
    }
  }
  nn_search *done = search(
      e, (nn_search_plan){.decays = &(double){0}, .decay_count = 1, .fold_of_row = folds}, 1);
  CHECK(done);
  nn_search_result result = nn_search_result_of(done);
  CHECK(result.fold_count == FOLDS && strcmp(result.measure, "RMSE") == 0);
  CHECK(fabs(result.linear_loss - sqrt(line)) < 1e-7 &&
        fabs(result.constant_loss - sqrt(constant)) < 1e-12);
  nn_search_free(done), free_example(e);
}

TEST(folds_share_each_class_evenly_and_a_lone_row_does_not_swamp_the_loss) {
  enum { ROWS = 61 };
  example *e = make_example((recipe){.rows = ROWS,
                                     .inputs = 2,
                                     .outputs = 3,
                                     .output_kind = NN_SOFTMAX,
                                     .loss = NN_CE,
                                     .repetitions = 1});
  for (size_t j = 0; j < 3; j++) {
    for (size_t i = 0; i < ROWS; i++)
      ((double *)e->targets[j])[i] = j == (i < 50 ? 0 : i < 60 ? 1 : 2);
  }
  nn_search *done = search(e, (nn_search_plan){.fold_count = 5, .seed = 0.3}, 1);
  CHECK(done);
  nn_search_result result = nn_search_result_of(done);
  int rare[5] = {0};
  for (size_t i = 50; i < 60; i++) rare[result.fold_of_row[i]]++;
  for (size_t f = 0; f < 5; f++) CHECK(rare[f] == 2);
  CHECK(result.constant_loss < 0.5 && result.linear_loss < 0.5);
  nn_search_free(done);

  for (size_t j = 0; j < 3; j++) {
    for (size_t i = 0; i < ROWS; i++) ((double *)e->targets[j])[i] = j == 0;
  }
  CHECK(!search(e, (nn_search_plan){.fold_count = 5}, 1) && strstr(message.text, "constant"));
  free_example(e);
}

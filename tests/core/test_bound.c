/* The fast pass against the exact one. */
#include "support.h"

#include "../../csrc/train/filter.h"

static const char *const FILTERED[] = {"rprop+", "rprop-", "sag", "slr"};

/* Shapes that take the fast pass's other routes: kept rows, wide layers, sparse inputs and depth.
 */
static recipe hard_recipe(int which) {
  recipe r = random_recipe(150);
  const size_t inputs[] = {250 + below(100), 3, 150 + below(200), 5}, layers[] = {1, 2, 1, 8};
  const size_t narrowest[] = {2, 16, 12, 3};
  r.rows += 40, r.inputs = inputs[which % 4], r.hidden_count = layers[which % 4];
  for (size_t l = 0; l < r.hidden_count; l++)
    r.hidden[l] = (double)(narrowest[which % 4] + below(6));
  if (which % 4 == 2) r.data = SPARSE_BINARY;
  return r;
}

typedef struct {
  fit checking, exact, filtered;
} passes;

/* Checks that the three agree. `settings` has pass = "check", and `threads` is for the filter. */
static passes train_on_each_pass(const example *e, nn_settings settings, size_t threads) {
  passes fits = {.checking = train(e, &settings, 1)};
  CHECK(nn_settings_set(&settings, "pass", 0, "exact", &message) == NN_OK);
  fits.exact = train(e, &settings, 1);
  CHECK(nn_settings_set(&settings, "pass", 0, "auto", &message) == NN_OK);
  fits.filtered = train(e, &settings, threads);
  CHECK(same_runs(e, fits.exact, fits.checking) && same_runs(e, fits.exact, fits.filtered));
  return fits;
}

static void free_passes(passes fits) {
  free_fit(fits.checking), free_fit(fits.exact), free_fit(fits.filtered);
}

TEST(bound_holds_and_passes_agree_on_every_kernel) {
  const char *kernel;
  for (size_t k = 0; (kernel = nn_kernel_name(k)); k++) {
    double steps = 0, checked = 0, fallbacks = 0, bound_used = 0;
    for (int i = 0; i < scaled(100); i++) {
      seed(1000000 * k + (uint64_t)i);
      example *e =
          make_example(i % 5 == 4 ? hard_recipe(i / 5 + i / 20) : random_recipe(i % 10 ? 70 : 300));
      nn_settings settings = settings_for(FILTERED[i % 4],
                                          i % 5 == 4 ? 60
                                          : i % 7    ? 150
                                                     : 1500,
                                          "check", kernel);
      if (below(2)) settings.rate_min = 1e-6, settings.rate_max = 50;
      settings.track_lowest = below(4) == 0;
      const passes fits = train_on_each_pass(e, settings, 1);
      nn_report report = nn_run_report(fits.checking.runs[0]);
      CHECK(!settings.track_lowest || nn_run_report(fits.filtered.runs[0]).lowest_threshold ==
                                          nn_run_report(fits.exact.runs[0]).lowest_threshold);
      steps += report.steps;
      checked += report.checked_steps;
      fallbacks += report.fallbacks;
      bound_used = fmax(bound_used, report.bound_used);
      free_passes(fits), free_example(e);
    }
    printf("%s: %.0f steps checked, %.1f%% fell back, at most %.2g of the bound used\n", kernel,
           checked, 100 * fallbacks / steps, bound_used);
    CHECK(checked > 0.9 * steps && fallbacks > 0 && fallbacks < 0.7 * steps && bound_used > 0);
  }
}

TEST(hard_shapes_seldom_fall_back) {
  for (int i = 0; i < 8; i++) {
    recipe r = hard_recipe(i);
    r.equal_starts = false, r.hidden_kind = NN_LOGISTIC, r.output_kind = NN_LINEAR, r.loss = NN_SSE;
    if (r.data != SPARSE_BINARY) r.data = i == 4 ? UNSCALED : PLAIN;
    example *e = make_example(r);
    nn_settings settings = settings_for("rprop+", 50, "auto", "auto");
    fit f = train(e, &settings, 1);
    CHECK(nn_run_report(f.runs[0]).fallbacks <= 5);
    free_fit(f), free_example(e);
  }
}

TEST(sparse_inputs_give_the_gradient_of_the_exact_pass) {
  for (int i = 0; i < scaled(5); i++) {
    example *e = make_example(hard_recipe(2));
    nn_settings settings[] = {settings_for("irprop-", 1, "auto", "auto"),
                              settings_for("irprop-", 1, "exact", "auto")};
    double *gradients = nn_arena_matrix(&e->arena, e->weight_count, 2);
    for (size_t pass = 0; pass < 2; pass++) {
      fit f = train(e, &settings[pass], 1);
      nn_run_gradient(f.runs[0], gradients + pass * e->weight_count);
      free_fit(f);
    }
    for (size_t w = 0; w < e->weight_count; w++)
      CHECK(fabs(gradients[w] - gradients[w + e->weight_count]) < 1e-9);
    free_example(e);
  }
}

/* Equal starts make XOR's two inputs interchangeable, so gradients tie or cancel. */
TEST(ties_fall_back_and_clear_signs_do_not) {
  const char *kernel;
  for (size_t k = 0; (kernel = nn_kernel_name(k)); k++) {
    static const double first[] = {-1, -1, 1, 1}, second[] = {-1, 1, -1, 1}, xor[] = {0, 1, 1, 0};
    recipe r = {.rows = 4,
                .inputs = 2,
                .outputs = 1,
                .hidden_count = 1,
                .hidden = {2},
                .hidden_kind = NN_LOGISTIC,
                .repetitions = 1};
    example *e = make_example(r);
    e->inputs[0] = first, e->inputs[1] = second, e->targets[0] = xor;
    nn_settings settings = settings_for("rprop+", 20, "check", kernel);
    fit clear = train(e, &settings, 1);
    CHECK(nn_run_report(clear.runs[0]).fallbacks == 0);

    const double symmetric[] = {0.5, 0, 0, 0.5, 0, 0, 0.5, 0.5, 0.5};
    memcpy(e->starts, symmetric, sizeof symmetric);
    settings.stepmax = 2;
    fit tied = train(e, &settings, 1);
    CHECK(nn_run_report(tied.runs[0]).fallbacks == 1);
    free_fit(clear), free_fit(tied), free_example(e);
  }
}

/* Single rows, so that nothing averages out, at the places where the activations change regime. */
TEST(bound_holds_at_the_edges_of_saturation) {
  const double edges[] = {0,
                          1,
                          18.714973875118524,
                          19.061547465398498,
                          36.736800569677101,
                          36.043653389117155,
                          -354.9,
                          -372.5,
                          -708.3964185322641,
                          -709.782712893384};
  const char *kernel;
  for (size_t k = 0; (kernel = nn_kernel_name(k)); k++) {
    double checked = 0;
    for (int i = 0; i < scaled(3000); i++) {
      recipe r = {.rows = 1,
                  .inputs = 2,
                  .outputs = 1,
                  .hidden_count = 2,
                  .hidden = {1, 1},
                  .repetitions = 1};
      r.hidden_kind = r.output_kind = below(3) ? NN_LOGISTIC : NN_TANH;
      example *e = make_example(r);
      double *w = e->starts, nudge = normal() * pow(2, -(double)below(50));
      w[0] =
          edges[below(NN_COUNT(edges))] + nudge - w[1] * e->inputs[0][0] - w[2] * e->inputs[1][0];
      if (below(2)) w[3] = edges[below(NN_COUNT(edges))];
      if (below(2)) w[5] = edges[below(NN_COUNT(edges))];
      nn_settings settings = settings_for("rprop+", 1, "check", kernel);
      fit f = train(e, &settings, 1);
      checked += nn_run_report(f.runs[0]).checked_steps;
      free_fit(f), free_example(e);
    }
    CHECK(checked > 0.9 * scaled(3000)); /* where exp may or may not overflow, there is no bound */
  }
}

/* Checks every tier on every step, and returns how the fast pass laid the data out. */
static nn_fast_data hold_against_exact_pass(const example *e, int which, const char *kernel) {
  nn_settings settings = settings_for(FILTERED[which % 4], 40, "check", kernel);
  if (below(2)) settings.rate_max = 50;
  const passes fits = train_on_each_pass(e, settings, 2);
  const nn_fast_data data = fits.filtered.network->fast_data;
  free_passes(fits);
  return data;
}

TEST(equal_rows_are_merged_within_the_bound) {
  const char *kernel;
  for (size_t k = 0; (kernel = nn_kernel_name(k)); k++) {
    for (int i = 0; i < scaled(12); i++) {
      recipe r = random_recipe(1);
      r.rows = 150 + below(300), r.distinct_rows = 1 + below(60), r.inputs = 1 + below(6);
      example *e = make_example(r);
      const nn_fast_data data = hold_against_exact_pass(e, i, kernel);
      /* Tiny inputs vanish from a row's digest, so not all their copies are found. */
      CHECK(r.data == TINY || (data.rows < r.rows / 2 + 30 && data.most_copies > 1));
      free_example(e);
    }
  }
}

TEST(threads_leave_out_absent_inputs_within_the_bound) {
  const char *kernel;
  for (size_t k = 0; (kernel = nn_kernel_name(k)); k++) {
    for (int i = 0; i < scaled(4); i++) {
      recipe r = random_recipe(1);
      const bool keeps_rows = i % 2;
      r.rows = 900 + below(400), r.hidden_count = 1, r.hidden[0] = 5, r.outputs = 1;
      r.inputs = keeps_rows ? 200 : 24, r.rare_inputs = r.inputs / 2;
      r.data = i % 3 ? UNSCALED : PLAIN;
      example *e = make_example(r);
      for (size_t j = 1; keeps_rows && j < r.rare_inputs; j++) e->inputs[j] = e->inputs[j % 3];
      if (keeps_rows) e->inputs[0] = nn_arena_matrix(&e->arena, r.rows, 1);
      for (size_t j = 3; keeps_rows && j < 40; j++) e->inputs[j] = e->inputs[0];
      CHECK(hold_against_exact_pass(e, i / 2, kernel).narrow_blocks);
      free_example(e);
    }
  }
}

/* The second hidden unit is far below 1 on every row, and the third is exactly 1. */
TEST(the_relative_tier_settles_saturated_units_and_the_coarse_one_cannot) {
  const char *kernel;
  for (size_t k = 0; (kernel = nn_kernel_name(k)); k++) {
    example *e = make_example((recipe){.rows = 100,
                                       .inputs = 1,
                                       .outputs = 1,
                                       .hidden_count = 1,
                                       .hidden = {3},
                                       .hidden_kind = NN_LOGISTIC,
                                       .repetitions = 1});
    e->starts[2] = -200, e->starts[4] = 200;
    nn_settings settings = settings_for("rprop+", 5, "auto", kernel);
    fit f;
    CHECK(start_fit(e, &settings, &f) == NN_OK && nn_filter_attach(f.runs[0], e->layout));
    nn_fast_pass *pass = &nn_trainer_fast_worker(f.network, 0)->fast;
    nn_bound_state *state = &nn_filter_of(f.runs[0])->bound;
    nn_cancel_token token;
    nn_pacer pacer = nn_pacer_begin(&token, &e->problem);
    CHECK(nn_fast_evaluate_tier(pass, state, e->starts, NN_COARSE, &pacer) == NN_SIGNS_IN_DOUBT);
    CHECK(nn_fast_evaluate_tier(pass, state, e->starts, NN_RELATIVE, &pacer) == NN_SIGNS_CERTAIN);
    CHECK(pass->bound[2] > 0 && pass->bound[2] < 1e-80 && pass->bound[4] == 0);
    free_fit(f), free_example(e);
  }
}

/* Scaled by log2(e), the weight is infinite, and its product with 0 is NaN. */
TEST(a_weight_near_overflow_takes_the_exact_pass) {
  static const double zeros[5];
  example *e = make_example(
      (recipe){.rows = 5, .inputs = 1, .outputs = 1, .output_kind = NN_LOGISTIC, .repetitions = 1});
  e->inputs[0] = zeros, e->starts[1] = 1.5e308;
  hold_against_exact_pass(e, 0, "auto");
  free_example(e);
}

/* Summed in order, these targets overflow; summed in lanes, they do not. */
TEST(sums_near_overflow_take_the_exact_pass) {
  static const double ones[] = {1, 1, 1, 1, 1}, huge[] = {1e308, 1e308, -1e308, -1e308, -1e308};
  example *e = make_example((recipe){.rows = 5, .inputs = 1, .outputs = 1, .repetitions = 1});
  e->inputs[0] = ones, e->targets[0] = huge;
  nn_settings automatic = settings_for("rprop+", 3, "auto", "auto");
  nn_settings exact = settings_for("rprop+", 3, "exact", "auto");
  fit filtered = train(e, &automatic, 1), expected = train(e, &exact, 1);
  CHECK(same_runs(e, filtered, expected));
  free_fit(filtered), free_fit(expected), free_example(e);
}

TEST(kernels_with_fused_multiply_add_give_the_same_bytes) {
  for (int i = 0; i < scaled(20); i++) {
    recipe r = i % 3 ? random_recipe(600) : hard_recipe(i / 3);
    if (i % 2) r.hidden_kind = i % 4 == 1 ? NN_RELU : NN_SOFTPLUS;
    example *e = make_example(r);
    nn_settings settings = settings_for("shocking", 30, "auto", "auto");
    fit best = train(e, &settings, 1);
    const char *kernel;
    for (size_t k = 0; (kernel = nn_kernel_name(k)) && strcmp(kernel, "generic") != 0; k++) {
      settings = settings_for("shocking", 30, "auto", kernel);
      fit other = train(e, &settings, 1);
      CHECK(same_runs(e, best, other));
      free_fit(other);
    }
    free_fit(best), free_example(e);
  }
}

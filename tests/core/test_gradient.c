/* Both passes against finite differences of their own error. */
#include "support.h"

static double evaluate(const example *e, const nn_settings *settings, double *gradient) {
  fit f = train(e, settings, 1);
  double error = nn_run_report(f.runs[0]).error;
  if (gradient) nn_run_gradient(f.runs[0], gradient);
  free_fit(f);
  return error;
}

static void check_gradient(example *e, const nn_settings *settings) {
  const double step = 1e-6;
  double *gradient = nn_arena_matrix(&e->arena, e->weight_count, 1);
  double error = evaluate(e, settings, gradient);
  for (int trial = 0; trial < 6; trial++) {
    size_t i = below(e->weight_count);
    double weight = e->starts[i];
    e->starts[i] = weight + step;
    double above = evaluate(e, settings, NULL);
    e->starts[i] = weight - step;
    double slope = (above - evaluate(e, settings, NULL)) / (2 * step);
    e->starts[i] = weight;
    CHECK(fabs(slope - gradient[i]) <= 1e-6 * fabs(slope) + 1e-8 * (1 + error));
  }
}

TEST(gradients_match_finite_differences) {
  for (int i = 0; i < scaled(60); i++) {
    recipe r = random_recipe(150);
    r.data = PLAIN, r.excludes = r.equal_starts = false;
    r.hidden_kind = (nn_activation_kind)(i % 5), r.output_kind = (nn_activation_kind)(i / 5 % 5);
    r.loss = r.output_kind == NN_LOGISTIC && i % 2 ? NN_CE : NN_SSE;
    example *e = make_example(r);
    for (size_t w = 0; w < e->weight_count; w++) e->starts[w] *= 0.4;
    nn_settings exact = settings_for("arcprop", 1, "exact", "auto");
    check_gradient(e, &exact);
    const char *kernel;
    for (size_t k = 0; (kernel = nn_kernel_name(k)); k++) {
      nn_settings fast = settings_for("arcprop", 1, "auto", kernel);
      check_gradient(e, &fast);
      double error = evaluate(e, &exact, NULL);
      CHECK(fabs(evaluate(e, &fast, NULL) - error) <= 1e-12 * (1 + error));
    }
    free_example(e);
  }
}

TEST(generalized_weights_are_slopes_of_the_log_odds) {
  const recipe r = {.rows = 5000,
                    .inputs = 3,
                    .outputs = 2,
                    .hidden_count = 3,
                    .hidden = {4, 3, 2},
                    .hidden_kind = NN_TANH,
                    .output_kind = NN_LOGISTIC,
                    .repetitions = 1};
  example *e = make_example(r);
  nn_settings settings = settings_for("rprop+", 1, "auto", "auto");
  fit f = train(e, &settings, 1);
  double *outputs = nn_arena_matrix(&e->arena, r.rows, 2),
         *moved = nn_arena_matrix(&e->arena, r.rows, 2);
  double *generalized = nn_arena_matrix(&e->arena, r.rows, 6),
         *shifted = nn_arena_matrix(&e->arena, r.rows, 1);
  nn_summary summary;
  CHECK(nn_describe(f.network, e->starts, outputs, generalized, &summary, &message) == NN_OK);
  CHECK(summary.error == nn_run_report(f.runs[0]).error);

  for (size_t i = 0; i < r.rows; i++) shifted[i] = e->inputs[1][i] + 1e-7;
  e->inputs[1] = shifted;
  CHECK(nn_predict(&e->problem, e->starts, (double *[]){NULL, NULL, NULL, moved}, &message) ==
        NN_OK);
  for (size_t i = 0; i < 2 * r.rows; i++) {
    double slope = (log(moved[i] / (1 - moved[i])) - log(outputs[i] / (1 - outputs[i]))) / 1e-7;
    CHECK(fabs(slope - generalized[(i / r.rows * 3 + 1) * r.rows + i % r.rows]) < 1e-4);
  }
  free_fit(f), free_example(e);
}

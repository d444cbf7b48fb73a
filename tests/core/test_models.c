/* Decay, case weights, scaling, validation and sparse inputs, alone and together. */
#include "support.h"

static double *random_case_weights(example *e) {
  double *weights = nn_arena_matrix(&e->arena, e->problem.rows, 1);
  for (size_t i = 0; i < e->problem.rows; i++)
    weights[i] = i > 1 && below(4) == 0 ? 0 : 2 * uniform();
  return weights;
}

static void make_one_hot(example *e, recipe r) {
  for (size_t i = 0; i < r.rows; i++) {
    size_t class = below(r.outputs);
    for (size_t j = 0; j < r.outputs; j++) ((double *)e->targets[j])[i] = j == class;
  }
}

static example *random_model(int i) {
  recipe r = random_recipe(120);
  r.rows += 10, r.data = PLAIN, r.equal_starts = false;
  if (i % 3 == 0) r.output_kind = NN_SOFTMAX, r.loss = NN_CE, r.outputs++;
  example *e = make_example(r);
  if (r.output_kind == NN_SOFTMAX) make_one_hot(e, r);
  if (below(2)) e->problem.case_weights = random_case_weights(e);
  if (below(2)) {
    bool *held_out = nn_arena_take(&e->arena, r.rows, sizeof *held_out);
    for (size_t row = 1; row < r.rows; row += 3) held_out[row] = true;
    e->problem.held_out = held_out;
  }
  return e;
}

TEST(every_combination_has_the_gradient_of_its_own_error_on_both_passes) {
  for (int i = 0; i < scaled(60); i++) {
    example *e = random_model(i);
    double errors[2], decay = below(2) ? uniform() : 0, *w = e->starts;
    double *gradient = nn_arena_matrix(&e->arena, e->weight_count, 2);
    for (int exact = 0; exact < 2; exact++) {
      nn_settings settings = settings_for("lbfgs", 1, exact ? "exact" : "auto", "auto");
      settings.decay = decay;
      nn_trainer *trainer;
      CHECK(nn_trainer_create(&e->problem, &settings, &trainer, &message) == NN_OK);
      CHECK(nn_trainer_evaluate(trainer, w, &errors[exact], gradient, &message) == NN_OK);
      for (int trial = 0; trial < 5; trial++) {
        size_t k = below(e->weight_count);
        double weight = w[k], sides[2], *unused = gradient + e->weight_count;
        for (int side = 0; side < 2; side++) {
          w[k] = weight + (side ? 1e-5 : -1e-5);
          CHECK(nn_trainer_evaluate(trainer, w, &sides[side], unused, &message) == NN_OK);
        }
        w[k] = weight;
        double slope = nn_layout_fixed(e->layout)[k] ? 0 : (sides[1] - sides[0]) / 2e-5;
        CHECK(fabs(slope - gradient[k]) <= 1e-6 * fabs(slope) + 1e-7 * (1 + errors[exact]));
      }
      nn_trainer_free(trainer);
    }
    CHECK(fabs(errors[0] - errors[1]) <= 1e-10 * (1 + errors[1]));
    free_example(e);
  }
}

static double largest_gap(const double *a, const double *b, size_t count) {
  double gap = 0;
  for (size_t i = 0; i < count; i++) gap = nn_max(gap, fabs(a[i] - b[i]) / (1 + fabs(b[i])));
  return gap;
}

static nn_report finish(const example *e, const nn_settings *settings, bool is_drawn,
                        double *weights, double *outputs) {
  nn_trainer *trainer;
  nn_run *run;
  nn_report report;
  memcpy(weights, e->starts, e->weight_count * sizeof *weights);
  CHECK(nn_trainer_create(&e->problem, settings, &trainer, &message) == NN_OK);
  CHECK(nn_trainer_begin(trainer, weights, is_drawn, &run, &message) == NN_OK);
  CHECK(nn_train(trainer, &run, 1, INFINITY, 1, &message) == NN_OK);
  CHECK(nn_trainer_finish(trainer, run, weights, outputs, &report, &message) == NN_OK);
  nn_summary summary;
  CHECK(nn_describe(trainer, weights, outputs, NULL, &summary, &message) == NN_OK);
  CHECK(fabs(summary.error - report.error) <= 1e-7 * (1 + report.error));
  nn_run_free(run), nn_trainer_free(trainer);
  return report;
}

TEST(a_scaled_fit_keeps_given_starts_and_ignores_the_units_of_its_inputs) {
  for (int i = 0; i < scaled(40); i++) {
    example *e = random_model(i);
    const size_t layers = nn_layout_layer_count(e->layout), *sizes = nn_layout_sizes(e->layout);
    const size_t rows = e->problem.rows, count = rows * sizes[layers];
    double *weights = nn_arena_matrix(&e->arena, e->weight_count, 1);
    double *outputs = nn_arena_matrix(&e->arena, count, 2);
    nn_settings settings = settings_for("lbfgs", 1, "auto", "auto");
    settings.scale = 1, settings.decay = 0.1;
    finish(e, &settings, false, weights, outputs);
    CHECK(largest_gap(weights, e->starts, e->weight_count) < 1e-12);

    settings.stepmax = 6;
    finish(e, &settings, true, weights, outputs);
    bool has_fixed = nn_layout_free_count(e->layout) < e->weight_count;
    CHECK(!has_fixed || weights[0] == 0.5);
    for (size_t row = 0; row < rows; row++) {
      ((double *)e->inputs[0])[row] = 1000 * e->inputs[0][row] + (has_fixed ? 0 : 2000);
    }
    finish(e, &settings, true, weights, outputs + count);
    CHECK(largest_gap(outputs, outputs + count, count) < 1e-7);
    free_example(e);
  }
}

TEST(validation_keeps_the_best_step_and_a_resumed_run_does_too) {
  for (int i = 0; i < scaled(30); i++) {
    example *e = random_model(i);
    bool *held_out = nn_arena_take(&e->arena, e->problem.rows, sizeof *held_out);
    CHECK(nn_hold_out(&e->problem, 0.4, normal(), held_out, &message) == NN_OK);
    e->problem.held_out = held_out;
    nn_settings settings = settings_for(i % 2 ? "lbfgs" : "rprop+", 7, "auto", "auto");
    settings.trace = NN_TRACE_WEIGHTS;
    CHECK(nn_settings_set(&settings, "patience", 10, NULL, &message) == NN_OK);
    fit first = train(e, &settings, 1), resumed;
    size_t size = nn_run_state_size(first.runs[0]), rows, columns, best = 0;
    double *state = nn_arena_matrix(&e->arena, size, 1);
    nn_run_save(first.runs[0], state);
    settings.stepmax = 500;
    fit whole = train(e, &settings, 1);
    CHECK(start_fit(e, &settings, &resumed) == NN_OK);
    CHECK(nn_run_restore(resumed.runs[0], state, size, &message) == NN_OK);
    CHECK(nn_train(resumed.network, resumed.runs, 1, INFINITY, 1, &message) == NN_OK);
    CHECK(same_runs(e, whole, resumed));

    const double *trace = nn_run_trace(whole.runs[0], &rows, &columns);
    const size_t at = columns - e->weight_count - 1;
    for (size_t row = 0; row < rows; row++) {
      if (trace[row * columns + at] < trace[best * columns + at]) best = row;
    }
    nn_report report = nn_run_report(whole.runs[0]);
    CHECK(strcmp(nn_run_trace_column(whole.runs[0], at), "validation.error") == 0);
    CHECK(report.best_step == (double)best + 1);
    CHECK(report.outcome != NN_VALIDATION || report.steps == report.best_step + 10);
    CHECK(memcmp(nn_run_weights(whole.runs[0]), trace + best * columns + at + 1,
                 e->weight_count * sizeof *trace) == 0);
    free_fit(first), free_fit(whole), free_fit(resumed), free_example(e);
  }
}

TEST(sparse_inputs_train_as_dense_ones_do) {
  for (int i = 0; i < scaled(12); i++) {
    recipe r = random_recipe(200);
    r.data = SPARSE_BINARY;
    example *e = make_example(r);
    nn_settings settings = settings_for(i % 2 ? "lbfgs" : "rprop+", 20, "auto", "auto");
    settings.scale = i % 3 == 0;
    fit dense = train(e, &settings, 1);
    double *values = nn_arena_matrix(&e->arena, r.rows, r.inputs);
    int64_t *starts = nn_arena_take(&e->arena, r.rows + 1, sizeof *starts), count = 0;
    int32_t *indices = nn_arena_take(&e->arena, r.rows * r.inputs, sizeof *indices);
    for (size_t row = 0; row < r.rows; starts[++row] = count) {
      for (size_t j = 0; j < r.inputs; j++) {
        if (e->inputs[j][row] != 0)
          indices[count] = (int32_t)j, values[count++] = e->inputs[j][row];
      }
    }
    e->problem.inputs =
        (nn_table){.values = values, .row_starts = starts, .column_indices = indices};
    fit sparse = train(e, &settings, 1);
    CHECK(same_runs(e, dense, sparse));
    free_fit(dense), free_fit(sparse), free_example(e);
  }
}

/* x - 0.01 log x, whose minimum is at 0.01, a tenth of a first step from where it is undefined. */
TEST(an_undefined_point_is_never_the_result) {
  const char *name;
  for (size_t i = 0; (name = nn_algorithm_name(i)); i++) {
    nn_settings settings = settings_for(name, 2000, "auto", "auto");
    settings.threshold = 1e-3;
    nn_run *run;
    CHECK(nn_run_create(&settings, 1, &(double){0.55}, NULL, &run, &message) == NN_OK);
    const double *x = nn_run_weights(run);
    while (nn_run_tell(run, *x - 0.01 * log(*x), &(double){1 - 0.01 / *x}) == NN_RUNNING) {
    }
    CHECK(*x > 0 && nn_run_report(run).error == *x - 0.01 * log(*x));
    bool backs_off = strcmp(name, "arcprop") == 0 || strcmp(name, "lbfgs") == 0;
    CHECK(!backs_off || fabs(*x - 0.01) < 1e-4);
    nn_run_free(run);
  }
}

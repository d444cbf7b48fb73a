#include "support.h"

static uint64_t random_state;

void seed(uint64_t value) { random_state = value * 0x9e3779b97f4a7c15u + 1; }

double uniform(void) {
  random_state = random_state * 6364136223846793005u + 1442695040888963407u;
  return ((double)(random_state >> 12) + 0.5) * 0x1p-52;
}

size_t below(size_t limit) { return (size_t)(uniform() * (double)limit); }

double normal(void) {
  double radius = sqrt(-2 * log(uniform()));
  return radius * cos(2 * M_PI * uniform());
}

recipe random_recipe(size_t most_rows) {
  recipe r = {.repetitions = 1};
  r.rows = 1 + below(below(4) ? most_rows : 5);
  r.inputs = 1 + below(below(8) ? 6 : 20);
  r.outputs = 1 + below(3);
  r.hidden_count = below(4);
  for (size_t l = 0; l < r.hidden_count; l++) r.hidden[l] = (double)(1 + below(below(8) ? 5 : 14));
  r.data = (data_kind)below(DATA_KINDS);
  r.hidden_kind = below(3) ? NN_LOGISTIC : NN_TANH;
  r.output_kind = below(3) ? r.hidden_kind : NN_LINEAR;
  r.loss = r.output_kind == NN_LOGISTIC && below(2) ? NN_CE : NN_SSE;
  r.excludes = below(5) == 0;
  r.equal_starts = below(10) == 0;
  return r;
}

static void fill_inputs(double *column, recipe r) {
  double scale = r.data == UNSCALED ? pow(10, 3 * uniform())
                 : r.data == TINY   ? pow(10, -320 * uniform())
                                    : 1;
  for (size_t i = 0; i < r.rows; i++) {
    column[i] =
        r.data == SPARSE_BINARY ? uniform() < 0.1 : scale * (normal() + (r.data == UNSCALED));
  }
}

example *make_example(recipe r) {
  example *e = calloc(1, sizeof *e);
  CHECK(nn_layout_create(r.inputs, r.hidden, r.hidden_count, r.outputs, (double)r.repetitions,
                         &e->layout, &message) == NN_OK);
  e->weight_count = nn_layout_weight_count(e->layout);
  e->repetitions = r.repetitions;
  if (r.excludes && e->weight_count > 2) {
    double positions[] = {1, (double)(2 + below(e->weight_count - 1))}, constant = 0.5;
    CHECK(nn_layout_exclude(e->layout, positions, 2, false, &constant, 1, &message) == NN_OK);
  }
  double *inputs = nn_arena_matrix(&e->arena, r.rows, r.inputs);
  double *targets = nn_arena_matrix(&e->arena, r.rows, r.outputs);
  for (size_t j = 0; j < r.inputs; j++) {
    fill_inputs(inputs + j * r.rows, r);
    for (size_t i = 0; j < r.rare_inputs && i < r.rows; i++) inputs[i + j * r.rows] *= !below(60);
    e->inputs[j] = inputs + j * r.rows;
  }
  for (size_t j = 0; j < r.outputs; j++) {
    for (size_t i = 0; i < r.rows; i++) {
      double signal = (e->inputs[j % r.inputs][i] > 0) + 0.3 * normal();
      targets[i + j * r.rows] = r.output_kind == NN_LINEAR ? signal : signal > 0.5;
    }
    e->targets[j] = targets + j * r.rows;
  }
  for (size_t i = r.distinct_rows; r.distinct_rows && i < r.rows; i++) {
    const size_t model = below(r.distinct_rows);
    for (size_t j = 0; j < r.inputs; j++) inputs[i + j * r.rows] = inputs[model + j * r.rows];
    if (below(20) == 0) continue; /* equal inputs are not enough */
    for (size_t j = 0; j < r.outputs; j++) targets[i + j * r.rows] = targets[model + j * r.rows];
  }
  e->problem = (nn_problem){.layout = e->layout,
                            .hidden = {.kind = r.hidden_kind},
                            .output = {.kind = r.output_kind},
                            .loss = {.kind = r.loss},
                            .rows = r.rows,
                            .inputs = {.columns = e->inputs, .stride = 1},
                            .targets = {.columns = e->targets, .stride = 1}};

  double *normals = nn_arena_matrix(&e->arena, e->weight_count, r.repetitions);
  for (size_t i = 0; i < e->weight_count * r.repetitions; i++)
    normals[i] = r.equal_starts ? 0.5 : normal();
  e->starts = nn_arena_matrix(&e->arena, e->weight_count, r.repetitions);
  nn_layout_fill_starts(e->layout, NULL, 0, normals, e->starts);
  return e;
}

void free_example(example *e) {
  nn_layout_free(e->layout);
  nn_arena_free(e->arena);
  free(e);
}

nn_settings settings_for(const char *algorithm, double stepmax, const char *pass,
                         const char *kernel) {
  nn_settings settings;
  CHECK(nn_settings_init(&settings, algorithm, &message) == NN_OK);
  CHECK(nn_settings_set(&settings, "pass", 0, pass, &message) == NN_OK);
  CHECK(nn_settings_set(&settings, "kernel", 0, kernel, &message) == NN_OK);
  settings.stepmax = stepmax;
  settings.threshold = 0;
  if (strcmp(algorithm, "backprop") == 0) settings.learningrate = 0.001;
  return settings;
}

nn_status start_fit(const example *e, const nn_settings *settings, fit *f) {
  *f = (fit){0};
  nn_status status = nn_trainer_create(&e->problem, settings, &f->network, &message);
  for (; status == NN_OK && f->count < e->repetitions; f->count++) {
    status = nn_trainer_begin(f->network, e->starts + f->count * e->weight_count, false,
                              &f->runs[f->count], &message);
  }
  return status;
}

fit train(const example *e, const nn_settings *settings, size_t threads) {
  fit f;
  CHECK(start_fit(e, settings, &f) == NN_OK);
  CHECK(nn_train(f.network, f.runs, f.count, INFINITY, threads, &message) == NN_OK);
  return f;
}

void free_fit(fit f) {
  for (size_t i = 0; i < f.count; i++) nn_run_free(f.runs[i]);
  nn_trainer_free(f.network);
}

static bool same_values(const double *a, const double *b, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (a[i] != b[i] && !(isnan(a[i]) && isnan(b[i]))) return false;
  }
  return true;
}

static bool same_results(const nn_run *a, const nn_run *b, size_t weight_count) {
  nn_report x = nn_run_report(a), y = nn_run_report(b);
  const double numbers[][5] = {
      {x.outcome, x.steps, x.error, x.reached_threshold, x.clamped_pivots},
      {y.outcome, y.steps, y.error, y.reached_threshold, y.clamped_pivots}};
  return same_values(numbers[0], numbers[1], 5) &&
         same_values(nn_run_weights(a), nn_run_weights(b), weight_count);
}

bool same_runs(const example *e, fit a, fit b) {
  for (size_t i = 0; i < a.count; i++) {
    size_t rows[2], columns[2];
    const double *traces[] = {nn_run_trace(a.runs[i], &rows[0], &columns[0]),
                              nn_run_trace(b.runs[i], &rows[1], &columns[1])};
    if (!same_results(a.runs[i], b.runs[i], e->weight_count)) return false;
    if (traces[0] && traces[1] &&
        !(rows[0] == rows[1] && same_values(traces[0], traces[1], rows[0] * columns[0])))
      return false;
  }
  return true;
}

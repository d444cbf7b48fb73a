/* Drives every entry point with arguments read from arbitrary bytes. Each call must succeed or be
 * refused, and the fast pass must keep its bound. libFuzzer calls this, and so does test_fuzz.c. */
#include "fuzz_target.h"

#include "../../csrc/support/base.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_ROWS = 40, MOST_COLUMNS = 4, MOST_WEIGHTS = 400, MOST_STEPS = 12 };

typedef struct {
  const uint8_t *next, *end;
  nn_message message;
} source;

size_t fuzz_fits;

static size_t pick(source *s, size_t count) { return (s->next < s->end ? *s->next++ : 0) % count; }

static double finite_number(source *s) {
  double digits = (double)pick(s, 256) - 100;
  return pick(s, 16) == 15 ? ldexp(digits, 8 * (int)pick(s, 255) - 1070) : digits / 37;
}

/* Mostly a whole number from 1 to `most`. */
static double argument(source *s, size_t most) {
  static const double odd[] = {0,         -1,   0.5,          NAN,     INFINITY,
                               -INFINITY, 1e18, 4294967296.0, DBL_MAX, 5e-324};
  return pick(s, 32) == 31 ? odd[pick(s, NN_COUNT(odd))] : (double)(1 + pick(s, most));
}

static bool accepted(source *s, nn_status status) {
  if (status == NN_OK || (status == NN_INVALID && s->message.text[0])) return status == NN_OK;
  fprintf(stderr, "%s\n", s->message.text);
  abort();
}

static bool read_settings(source *s, nn_settings *settings) {
  const char *name = nn_algorithm_name(pick(s, 2) ? pick(s, 4) : pick(s, 15));
  if (!accepted(s, nn_settings_init(settings, name ? name : "?", &s->message))) return false;
  settings->threshold = argument(s, 3) - 1;
  settings->stepmax = argument(s, MOST_STEPS);
  if (pick(s, 4)) settings->rate_max = argument(s, 50);
  if (pick(s, 4)) settings->factor_minus = argument(s, 4) / 4;
  if (pick(s, 4)) settings->learningrate = argument(s, 100) / 100;
  if (pick(s, 8) == 7) settings->decay = argument(s, 4) / 4;
  settings->scale = pick(s, 8) == 7;
  settings->trace = (nn_trace_kind)pick(s, 3);
  settings->track_lowest = pick(s, 2);
  accepted(s, nn_settings_set(settings, "pass", 0, "check", &s->message));
  accepted(s, nn_settings_set(settings, "trace_rows", 5, NULL, &s->message));
  const nn_option *option = nn_settings_option(settings, pick(s, 12));
  const char *choice = option ? option->choices[pick(s, 6)] : NULL;
  accepted(s, nn_settings_set(settings, option ? option->name : "?", argument(s, 5), choice,
                              &s->message));
  return accepted(s, nn_settings_check(settings, &s->message));
}

static bool read_starts(source *s, nn_layout *layout, double *starts) {
  double exclude[9], constants[3], given[2 * MOST_WEIGHTS], normals[2 * MOST_WEIGHTS];
  size_t count = pick(s, 4) == 3 ? pick(s, 4) : 0, weights = nn_layout_weight_count(layout),
         covered;
  for (size_t i = 0; i < 3 * count; i++)
    exclude[i] = argument(s, 3), constants[i / 3] = argument(s, 3);
  bool triples = pick(s, 2);
  if (!accepted(s, nn_layout_exclude(layout, exclude, count, triples, constants, pick(s, count + 1),
                                     &s->message)))
    return false;
  size_t length = pick(s, 4) == 3 ? pick(s, 2 * weights + 1) : 0;
  for (size_t i = 0; i < length; i++) given[i] = argument(s, 3);
  for (size_t i = 0; i < 2 * weights; i++) normals[i] = i < weights ? finite_number(s) : 1;
  if (!accepted(s, nn_layout_count_starts(layout, given, length, &covered, &s->message)))
    return false;
  nn_layout_fill_starts(layout, given, length, normals, starts);
  return true;
}

static void restore_damaged(source *s, nn_trainer *network, const nn_run *saved, nn_run *run) {
  size_t size = nn_run_state_size(saved);
  double *state = malloc(size * sizeof *state);
  nn_run_save(saved, state);
  state[pick(s, size)] = argument(s, 8);
  if (accepted(s,
               nn_run_restore(run, state, pick(s, 8) == 7 ? pick(s, size) : size, &s->message))) {
    accepted(s, nn_train(network, &run, 1, MOST_STEPS, 1, &s->message));
    nn_run_report(run);
  }
  free(state);
}

static void fit(source *s, const nn_problem *problem, nn_settings settings, double *start) {
  const bool *fixed = nn_layout_fixed(problem->layout);
  size_t weights = nn_layout_weight_count(problem->layout);
  double outputs[MOST_ROWS * MOST_COLUMNS], generalized[MOST_ROWS * MOST_COLUMNS * MOST_COLUMNS];
  double *layers[4] = {0};
  layers[nn_layout_layer_count(problem->layout) - 1] = outputs;
  accepted(s, nn_predict(problem, start, layers, &s->message));

  nn_trainer *network = NULL;
  nn_run *run = NULL, *again = NULL;
  nn_summary summary;
  if (accepted(s, nn_trainer_create(problem, &settings, &network, &s->message)) &&
      accepted(s, nn_trainer_begin(network, start, pick(s, 2), &run, &s->message))) {
    accepted(s, nn_train(network, &run, 1, MOST_STEPS, 1, &s->message));
    accepted(
        s, nn_describe(network, nn_run_weights(run), outputs, generalized, &summary, &s->message));
    nn_report report;
    double result[MOST_WEIGHTS];
    accepted(s, nn_trainer_finish(network, run, result, outputs, &report, &s->message));
    settings.stepmax += MOST_STEPS;
    if (accepted(s, nn_run_create(&settings, weights, start, fixed, &again, &s->message))) {
      restore_damaged(s, network, run, again);
      nn_run_tell(again, argument(s, 3), start);
    }
    fuzz_fits++;
  }
  nn_run_free(run), nn_run_free(again), nn_trainer_free(network);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  source s = {.next = bytes, .end = bytes + size};
  accepted(&s, check_damaged_model(bytes, nn_min_size(size, 12), &s.message));
  nn_settings settings;
  nn_layout *layout;
  if (!read_settings(&s, &settings)) return 0;
  double hidden[3], starts[2 * MOST_WEIGHTS], values[MOST_ROWS][2 * MOST_COLUMNS];
  for (size_t l = 0; l < 3; l++) hidden[l] = argument(&s, 7);
  size_t inputs = pick(&s, MOST_COLUMNS + 1), outputs = pick(&s, MOST_COLUMNS + 1),
         depth = pick(&s, 4);
  if (!accepted(&s, nn_layout_create(inputs, hidden, depth, outputs, argument(&s, 2), &layout,
                                     &s.message)))
    return 0;

  const double *columns[2 * MOST_COLUMNS];
  for (size_t j = 0; j < 2 * MOST_COLUMNS; j++) columns[j] = &values[0][j];
  nn_problem problem = {.layout = layout,
                        .inputs = {.columns = columns, .stride = 2 * MOST_COLUMNS},
                        .targets = {.columns = columns + MOST_COLUMNS, .stride = 2 * MOST_COLUMNS}};
  problem.rows = pick(&s, MOST_ROWS + 1);
  problem.hidden.kind = (nn_activation_kind)(pick(&s, 2) ? 1 + pick(&s, 2) : pick(&s, 7));
  problem.output.kind = (nn_activation_kind)(pick(&s, 2) ? pick(&s, 3) : pick(&s, 7));
  problem.loss.kind = (nn_loss_kind)(pick(&s, 2) ? 0 : pick(&s, 3));
  problem.arithmetic.matprod = pick(&s, 2) ? NN_MATPROD_INTERNAL : NN_MATPROD_BUILT_IN;
  if (read_starts(&s, layout, starts)) {
    for (size_t i = 0; i < problem.rows; i++) {
      for (size_t j = 0; j < inputs; j++) values[i][j] = finite_number(&s);
      for (size_t j = 0; j < outputs; j++) values[i][MOST_COLUMNS + j] = (double)pick(&s, 2);
    }
    double case_weights[MOST_ROWS];
    bool held_out[MOST_ROWS];
    if (pick(&s, 8) == 7) problem.case_weights = case_weights;
    if (pick(&s, 8) == 7) problem.held_out = held_out;
    for (size_t i = 0; i < problem.rows; i++) {
      if (problem.case_weights) case_weights[i] = (double)pick(&s, 3);
      if (problem.held_out) held_out[i] = pick(&s, 3) == 0;
    }
    values[0][pick(&s, 2 * MOST_COLUMNS)] = argument(&s, 1);
    fit(&s, &problem, settings, starts);
  }
  nn_layout_free(layout);
  return 0;
}

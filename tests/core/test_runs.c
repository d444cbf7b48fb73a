/* What must not change a result: chunks, saving, tracing and threads. */
#include "support.h"

static const char *algorithm(int i) {
  size_t count = 0;
  while (nn_algorithm_name(count)) count++;
  return nn_algorithm_name((size_t)i % count);
}

TEST(chunks_and_traces_change_no_result) {
  for (int i = 0; i < scaled(52); i++) {
    example *e = make_example(random_recipe(60));
    nn_settings settings = settings_for(algorithm(i), 90, "auto", "auto");
    fit whole = train(e, &settings, 1), chunked;
    size_t most_rows = 3 + below(30), rows, columns;
    settings.trace = NN_TRACE_WEIGHTS;
    CHECK(nn_settings_set(&settings, "trace_rows", (double)most_rows, NULL, &message) == NN_OK);
    CHECK(start_fit(e, &settings, &chunked) == NN_OK);
    for (double steps = 7; nn_run_report(chunked.runs[0]).outcome == NN_RUNNING; steps += 7) {
      CHECK(nn_train(chunked.network, chunked.runs, 1, 7, 1, &message) == NN_OK);
      CHECK(nn_run_report(chunked.runs[0]).steps <= steps);
    }
    CHECK(same_runs(e, whole, chunked));
    const double *trace = nn_run_trace(chunked.runs[0], &rows, &columns);
    CHECK(rows <= most_rows && trace[0] == 1 &&
          trace[(rows - 1) * columns] == nn_run_report(whole.runs[0]).steps);
    CHECK(memcmp(trace + columns - e->weight_count, e->starts, e->weight_count * sizeof *trace) ==
          0);
    free_fit(whole), free_fit(chunked), free_example(e);
  }
}

TEST(a_restored_run_goes_on_as_if_never_stopped) {
  for (int i = 0; i < scaled(104); i++) {
    example *e = make_example(random_recipe(60));
    nn_settings settings = settings_for(algorithm(i), (double)(1 + below(60)), "auto", "auto");
    settings.trace = (nn_trace_kind)below(3);
    CHECK(nn_settings_set(&settings, "trace_rows", (double)(3 + below(20)), NULL, &message) ==
          NN_OK);
    fit first = train(e, &settings, 1), resumed;
    size_t size = nn_run_state_size(first.runs[0]);
    double *state = nn_arena_matrix(&e->arena, size, 1);
    nn_run_save(first.runs[0], state);

    settings.stepmax = 100;
    fit whole = train(e, &settings, 1);
    CHECK(start_fit(e, &settings, &resumed) == NN_OK);
    CHECK(nn_run_restore(resumed.runs[0], state, size - 1, &message) == NN_INVALID);
    CHECK(nn_run_restore(resumed.runs[0], state, size, &message) == NN_OK);
    CHECK(nn_train(resumed.network, resumed.runs, 1, INFINITY, 1, &message) == NN_OK);
    CHECK(same_runs(e, whole, resumed));
    free_fit(first), free_fit(whole), free_fit(resumed), free_example(e);
  }
}

/* rprop- on w^2 / 2 from 1, saved after three steps. */
TEST(a_version_1_state_still_opens) {
  const double state[] = {1, 1, 1, NN_STEPMAX, 0.8, 0.8, 0,   7,   1,   3,   0.32, 0.405,
                          0, 0, 0, 0,          0,   0.8, 0.8, 0.8, 0.1, 0.9, 0,    -0.1};
  nn_settings settings = settings_for("rprop-", 4, "auto", "auto");
  settings.rate_max = 1;
  nn_run *run;
  CHECK(nn_run_create(&settings, 1, &(double){1}, NULL, &run, &message) == NN_OK);
  CHECK(nn_run_restore(run, state, NN_COUNT(state), &message) == NN_OK);
  CHECK(nn_run_tell(run, 0.32, &(double){0.8}) == NN_RUNNING);
  CHECK(nn_run_weights(run)[0] == 0.8 - 0.1 * 1.2 && nn_run_report(run).steps == 3);
  nn_run_free(run);
}

TEST(threads_change_no_result) {
  const char *const algorithms[] = {"rprop+", "arcprop", "slr", "backprop"};
  for (int i = 0; i < scaled(8); i++) {
    recipe r = random_recipe(1);
    r.rows = i % 2 ? 700 : 9000 + below(100), r.repetitions = i % 2 ? 6 : 1;
    r.hidden_count = 1, r.hidden[0] = 7, r.data = i % 3 ? PLAIN : UNSCALED;
    example *e = make_example(r);
    nn_settings settings =
        settings_for(algorithms[i / 2 % 4], i % 2 ? 300 : 100, i % 4 ? "auto" : "check", "auto");
    fit alone = train(e, &settings, 1);
    for (size_t threads = 2; threads <= 5; threads += 3) {
      fit shared = train(e, &settings, threads);
      CHECK(same_runs(e, alone, shared));
      CHECK(nn_run_report(alone.runs[0]).fallbacks == nn_run_report(shared.runs[0]).fallbacks);
      free_fit(shared);
    }
    free_fit(alone), free_example(e);
  }
}

static bool stop_at_once(void *polls) {
  ++*(int *)polls;
  return false;
}

TEST(threads_stop_when_asked_and_the_runs_can_go_on) {
  for (size_t repetitions = 1; repetitions <= 4; repetitions += 3) {
    recipe r = {.rows = 3000,
                .inputs = 5,
                .outputs = 1,
                .hidden_count = 1,
                .hidden = {6},
                .hidden_kind = NN_LOGISTIC,
                .repetitions = repetitions};
    example *e = make_example(r);
    int polls = 0;
    e->problem.poll = stop_at_once, e->problem.poll_context = &polls;
    nn_settings settings = settings_for("rprop-", INFINITY, "auto", "auto");
    fit stopped, whole;
    CHECK(start_fit(e, &settings, &stopped) == NN_OK);
    CHECK(nn_train(stopped.network, stopped.runs, stopped.count, INFINITY, 2, &message) ==
          NN_STOPPED);
    CHECK(polls == 1);

    e->problem.poll = NULL;
    CHECK(start_fit(e, &settings, &whole) == NN_OK);
    for (size_t i = 0; i < repetitions; i++) {
      double steps = nn_run_report(stopped.runs[i]).steps;
      CHECK(nn_train(whole.network, &stopped.runs[i], 1, 5, 1, &message) == NN_OK);
      CHECK(nn_train(whole.network, &whole.runs[i], 1, steps + 5, 1, &message) == NN_OK);
    }
    CHECK(same_runs(e, whole, stopped));
    free_fit(stopped), free_fit(whole), free_example(e);
  }
}

TEST(inputs_too_large_to_copy_give_the_same_steps) {
  example *e = make_example((recipe){
      .rows = 90001, .inputs = 47, .outputs = 1, .hidden_kind = NN_LOGISTIC, .repetitions = 1});
  nn_settings settings = settings_for("rprop+", 2, "check", "auto");
  fit f = train(e, &settings, 1);
  nn_report report = nn_run_report(f.runs[0]);
  CHECK(report.checked_steps == 2 && report.fallbacks == 0);
  free_fit(f), free_example(e);
}

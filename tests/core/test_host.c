/* The probes and the calls to the host, on a mock of R under options(matprod = "internal"). */
#include "support.h"

#include <pthread.h>

typedef struct {
  bool fuses, has_short_sums;
  long answers_left; /* before it fails; never, if negative */
  pthread_t thread;
} mock;

static long double add(const mock *r, long double sum, double x, double y) {
  return r->fuses ? fma(x, y, (double)sum) : nn_add_as_r(sum, x * y, r->has_short_sums);
}

static void multiply(const mock *r, nn_operand x, bool x_turned, nn_operand y, bool y_turned,
                     double *out) {
  size_t rows = x_turned ? x.columns : x.rows, terms = x_turned ? x.rows : x.columns;
  for (size_t j = 0; j < (y_turned ? y.rows : y.columns); j++) {
    for (size_t i = 0; i < rows; i++) {
      long double sum = 0;
      for (size_t k = 0; k < terms; k++) {
        sum = add(r, sum, x.values[x_turned ? k + i * x.rows : i + k * x.rows],
                  y.values[y_turned ? j + k * y.rows : k + j * y.rows]);
      }
      *out++ = (double)sum;
    }
  }
}

static bool ask(void *context, const char *name, nn_operand x, nn_operand y, double *out,
                size_t count) {
  mock *r = context;
  CHECK(pthread_equal(pthread_self(), r->thread));
  CHECK(r->answers_left != 0); /* nothing is asked after a failure */
  if (--r->answers_left == 0) return false;
  if (y.values) {
    multiply(r, x, name[0] == 'c', y, name[0] == 't', out);
  } else if (name[0] == 's') {
    multiply(r, x, true, (nn_operand){(double[]){1, 1, 1}, 3, 1}, false, out);
  } else {
    double (*function)(double) = name[0] == 'e' ? exp : name[0] == 't' ? tanh : log;
    for (size_t i = 0; i < count; i++) out[i] = function(x.values[i]);
  }
  return true;
}

static nn_arithmetic probed(mock *r) {
  r->thread = pthread_self(), r->answers_left = -1;
  nn_arithmetic host = {.matprod = NN_MATPROD_INTERNAL, .ask = ask, .context = r};
  CHECK(nn_probe_host(&host, &message) == NN_OK);
  return host;
}

static example *small_example(nn_arithmetic host) {
  seed(1);
  example *e = make_example((recipe){.rows = 200,
                                     .inputs = 3,
                                     .outputs = 2,
                                     .hidden_count = 1,
                                     .hidden = {5},
                                     .hidden_kind = NN_LOGISTIC,
                                     .repetitions = 4});
  e->problem.arithmetic = host;
  return e;
}

TEST(probes_find_what_the_host_does_and_nothing_else) {
  nn_arithmetic plain = probed(&(mock){0});
  for (size_t i = 0; i <= NN_OWN_PRODUCTS; i++) CHECK(!plain.found[i]);
  for (size_t i = NN_UNUSUAL_EXP; i < NN_FINDING_COUNT; i++) {
    if (plain.found[i]) printf("this C library: %s\n", nn_finding_traits_of(i)->name);
  }
  CHECK(probed(&(mock){.fuses = true}).found[NN_OWN_LOOPS]);
  CHECK(probed(&(mock){.has_short_sums = true}).found[NN_SHORT_SUMS]);
}

TEST(short_sums_reach_the_pivot_and_the_error) {
  mock r = {.has_short_sums = true};
  example *e = small_example(probed(&r));
  nn_settings sag = settings_for("sag", 60, "exact", "auto");
  sag.rate_max = 1e6;
  fit short_sums = train(e, &sag, 1);
  e->problem.arithmetic.found[NN_SHORT_SUMS] = false;
  fit long_sums = train(e, &sag, 1);
  CHECK(memcmp(nn_run_weights(short_sums.runs[0]), nn_run_weights(long_sums.runs[0]),
               e->weight_count * sizeof(double)) != 0);

  double outputs[400], sum = 0;
  nn_summary summary;
  CHECK(nn_describe(short_sums.network, e->starts, outputs, NULL, &summary, &message) == NN_OK);
  for (size_t i = 0; i < 400; i++) {
    double miss = e->targets[i / 200][i % 200] - outputs[i];
    sum += 0.5 * (miss * miss);
  }
  CHECK(summary.error == sum);
  free_fit(short_sums), free_fit(long_sums), free_example(e);
}

TEST(threads_ask_the_host_on_the_calling_thread_and_go_on_after_it_fails) {
  mock r = {.fuses = true};
  example *e = small_example(probed(&r));
  e->problem.arithmetic.found[NN_OWN_EXP] = true;
  nn_settings settings = settings_for("backprop", 150, "auto", "auto");
  fit alone = train(e, &settings, 1), shared;
  const long questions = -r.answers_left;
  CHECK(start_fit(e, &settings, &shared) == NN_OK);
  for (long i = 0; i < 6; i++) {
    r.answers_left = questions / 8 + i;
    CHECK(nn_train(shared.network, shared.runs, shared.count, INFINITY, 3, &message) == NN_STOPPED);
  }
  r.answers_left = -1;
  CHECK(nn_train(shared.network, shared.runs, shared.count, INFINITY, 3, &message) == NN_OK);
  CHECK(same_runs(e, alone, shared));
  free_fit(alone), free_fit(shared), free_example(e);
}

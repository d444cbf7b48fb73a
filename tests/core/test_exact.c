/* The exact pass's vector code against the plain loops that it must equal. */
#include "support.h"

#include "../../csrc/evaluate/exact/products.h"
#include "../../csrc/train/trainer.h"

static double awkward_value(void) {
  const double special[] = {0, -0.0, INFINITY, -INFINITY, NAN, 0x1p-26, -0x1p-26, 40, -710, 1e300};
  switch (below(8)) {
    case 0:
      return special[below(NN_COUNT(special))];
    case 1:
      return -709.782712893384 + normal() * pow(2, -(double)below(50));
    case 2:
      return normal() * pow(2, -(double)below(60));
    case 3:
      return -720 * uniform();
    default:
      return 8 * normal();
  }
}

TEST(vector_logistic_has_the_bytes_of_libm) {
  enum { COUNT = 1003 };
  nn_arena arena = {0};
  double *z = nn_arena_matrix(&arena, COUNT, 1), *a = nn_arena_matrix(&arena, COUNT, 1);
  for (int trial = 0; trial < scaled(1000); trial++) {
    size_t count = COUNT - below(70);
    bool linear = trial % 2;
    for (size_t i = 0; i < count; i++) z[i] = awkward_value();
    for (size_t k = 0; nn_kernel_name(k); k++) {
      memcpy(a, z, count * sizeof *z);
      nn_kernel_named(nn_kernel_name(k))->logistic(a, count, linear);
      for (size_t i = 0; i < count; i++) {
        double e = linear && fabs(z[i]) <= 0x1p-26 ? 1 + -z[i] : exp(-z[i]);
        CHECK(a[i] == 1 / (1 + e) || (isnan(z[i]) && isnan(a[i])));
      }
    }
  }
  nn_arena_free(arena);
}

static bool blas_sums_backwards;
static size_t blas_calls;
static _Thread_local bool is_calling_thread;
__attribute__((constructor)) static void mark_calling_thread(void) { is_calling_thread = true; }

static void plain_dgemm(const char *ta, const char *tb, const int *m, const int *n, const int *k,
                        const double *alpha, const double *a, const int *lda, const double *b,
                        const int *ldb, const double *beta, double *c, const int *ldc, size_t la,
                        size_t lb) {
  CHECK(is_calling_thread && *alpha == 1 && *beta == 0 && la == 1 && lb == 1);
  blas_calls++;
  for (int i = 0; i < *m; i++) {
    for (int j = 0; j < *n; j++) {
      double sum = 0;
      for (int step = 0; step < *k; step++) {
        /* Only the corner element, as where a library's edge kernel differs. */
        int l = blas_sums_backwards && i == *m - 1 && j == *n - 1 ? *k - 1 - step : step;
        sum += a[*ta == 'T' ? l + i * *lda : i + l * *lda] *
               b[*tb == 'T' ? j + l * *ldb : l + j * *ldb];
      }
      c[i + j * *ldc] = sum;
    }
  }
}

static void plain_dgemv(const char *t, const int *m, const int *n, const double *alpha,
                        const double *a, const int *lda, const double *x, const int *incx,
                        const double *beta, double *y, const int *incy, size_t length) {
  const int one = 1, *rows = *t == 'T' ? n : m, *terms = *t == 'T' ? m : n;
  CHECK(*incx == 1 && *incy == 1);
  plain_dgemm(t, "N", rows, &one, terms, alpha, a, lda, x, terms, beta, y, rows, length, 1);
}

static const nn_arithmetic PLAIN_BLAS = {
    .matprod = NN_MATPROD_DEFAULT, .dgemm = plain_dgemm, .dgemv = plain_dgemv};

TEST(built_in_products_round_as_plain_loops) {
  blas_sums_backwards = false;
  for (int i = 0; i < scaled(40); i++) {
    recipe r = random_recipe(i % 8 ? 100 : 12000);
    example *e = make_example(r);
    for (size_t k = 0; nn_kernel_name(k); k++) {
      nn_settings settings = settings_for("backprop", 3, "exact", nn_kernel_name(k));
      e->problem.arithmetic = (nn_arithmetic){0};
      fit built_in = train(e, &settings, 1);
      e->problem.arithmetic = PLAIN_BLAS;
      fit hosted = train(e, &settings, 1);
      CHECK(same_runs(e, built_in, hosted));
      free_fit(built_in), free_fit(hosted);
    }
    free_example(e);
  }
}

TEST(huge_data_shares_memory_and_keeps_its_bytes) {
  const recipe r = {.rows = 100000,
                    .inputs = 30,
                    .outputs = 2,
                    .hidden_count = 2,
                    .hidden = {8, 3},
                    .hidden_kind = NN_LOGISTIC,
                    .repetitions = 1};
  example *e = make_example(r);
  nn_settings settings = settings_for("backprop", 2, "auto", "auto");
  double *described[2];
  fit fits[2];
  blas_sums_backwards = false;
  for (int hosted = 0; hosted < 2; hosted++) {
    if (hosted) e->problem.arithmetic = PLAIN_BLAS;
    fits[hosted] = train(e, &settings, 1);
    double *outputs = described[hosted] = nn_arena_matrix(&e->arena, r.rows, 62);
    CHECK(nn_describe(fits[hosted].network, e->starts, outputs, outputs + 2 * r.rows,
                      &(nn_summary){0}, &message) == NN_OK);
  }
  CHECK(same_runs(e, fits[0], fits[1]));
  CHECK(memcmp(described[0], described[1], 62 * r.rows * sizeof(double)) == 0);
  free_fit(fits[0]), free_fit(fits[1]), free_example(e);
}

TEST(probe_leaves_the_blas_only_if_it_rounds_the_same) {
  example *e = make_example((recipe){.rows = 90,
                                     .inputs = 3,
                                     .outputs = 2,
                                     .hidden_count = 1,
                                     .hidden = {4},
                                     .hidden_kind = NN_LOGISTIC,
                                     .repetitions = 1});
  e->problem.arithmetic = PLAIN_BLAS;
  nn_settings settings = settings_for("backprop", 400, "auto", "auto");
  for (int differs = 0; differs < 2; differs++) {
    blas_sums_backwards = differs, blas_calls = 0;
    free_fit(train(e, &settings, 1));
    CHECK((blas_calls >= 5 * 400) == differs);
  }
  free_example(e);
}

TEST(wide_dense_layers_go_to_a_tuned_blas_without_a_second_copy_of_the_data) {
  blas_sums_backwards = true;
  for (size_t rare_inputs = 0; rare_inputs <= 300; rare_inputs += 300) {
    example *e = make_example((recipe){.rows = 40,
                                       .inputs = 300,
                                       .rare_inputs = rare_inputs,
                                       .outputs = 1,
                                       .hidden_count = 1,
                                       .hidden = {64},
                                       .hidden_kind = NN_LOGISTIC,
                                       .repetitions = 1});
    e->problem.arithmetic = PLAIN_BLAS;
    nn_settings settings = settings_for("rprop+", 3, "auto", "auto");
    fit f = train(e, &settings, 1);
    const nn_fast_data *data = &f.network->fast_data;
    CHECK(rare_inputs ? data->entries != NULL : data->problem == NULL);
    free_fit(f), free_example(e);
  }
}

TEST(threads_leave_the_blas_to_the_calling_thread) {
  example *e = make_example((recipe){.rows = 200,
                                     .inputs = 3,
                                     .outputs = 2,
                                     .hidden_count = 1,
                                     .hidden = {4},
                                     .hidden_kind = NN_LOGISTIC,
                                     .repetitions = 6});
  e->problem.arithmetic = PLAIN_BLAS;
  blas_sums_backwards = true;
  nn_settings settings = settings_for("slr", 1500, "auto", "auto");
  fit alone = train(e, &settings, 1), shared = train(e, &settings, 3);
  CHECK(same_runs(e, alone, shared) && nn_run_report(shared.runs[5]).fallbacks > 0);
  free_fit(alone), free_fit(shared), free_example(e);
}

/* Some converge and some reach stepmax, and with a BLAS their last steps are put off. */
TEST(threads_take_turns_at_many_runs_of_unequal_length) {
  example *e = make_example((recipe){.rows = 600,
                                     .inputs = 5,
                                     .outputs = 1,
                                     .hidden_count = 1,
                                     .hidden = {6},
                                     .hidden_kind = NN_LOGISTIC,
                                     .repetitions = MOST_RUNS});
  blas_sums_backwards = true;
  nn_settings settings = settings_for("rprop-", 200, "auto", "auto");
  settings.threshold = 0.3;
  for (int hosted = 0; hosted < 2; hosted++) {
    if (hosted) e->problem.arithmetic = PLAIN_BLAS;
    fit alone = train(e, &settings, 1), shared = train(e, &settings, 3), chunked;
    CHECK(start_fit(e, &settings, &chunked) == NN_OK);
    for (int chunk = 0; chunk < 4; chunk++)
      CHECK(nn_train(chunked.network, chunked.runs, MOST_RUNS, 50, 2, &message) == NN_OK);
    CHECK(same_runs(e, alone, shared) && same_runs(e, alone, chunked));
    size_t converged = 0;
    for (size_t i = 0; i < MOST_RUNS; i++) converged += nn_run_report(shared.runs[i]).converged;
    CHECK(converged > 0 && converged < MOST_RUNS);
    free_fit(alone), free_fit(shared), free_fit(chunked);
  }
  free_example(e);
}

TEST(operands_that_may_be_non_finite_avoid_the_blas) {
  const nn_algebra algebra = {.arithmetic = PLAIN_BLAS, .kernel = nn_kernel_named("auto")};
  const struct {
    double x[3];
    size_t calls;
  } cases[] = {{{1, 2, 3}, 1},
               {{NAN, 2, 3}, 0},
               {{1, 2, INFINITY}, 0},
               {{1, 1e308, 1e308}, 0},
               {{1e308, 1e308, 1}, 1}};
  for (size_t i = 0; i < NN_COUNT(cases); i++) {
    double out[3];
    blas_calls = 0;
    nn_product(&algebra, (nn_matrix){cases[i].x, 3, 1, false},
               (nn_matrix){&(double){0.5}, 1, 1, false}, out);
    CHECK(blas_calls == cases[i].calls && out[1] == 0.5 * cases[i].x[1]);
  }
}

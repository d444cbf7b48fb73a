/* The fast pass's errors, with case weights, against their plain definitions. */
#include "support.h"

#include "../../csrc/evaluate/fast/fast_pass.h"

/* One row's error from its output sums. */
static long double row_error(const example *e, const double *sums, size_t outputs, size_t row) {
  const nn_problem *problem = &e->problem;
  long double error = 0, top = -INFINITY, total = 0;
  for (size_t j = 0; j < outputs; j++) top = fmaxl(top, sums[row + j * problem->rows]);
  for (size_t j = 0; j < outputs; j++) {
    long double z = sums[row + j * problem->rows], y = e->targets[j][row];
    total += expl(z - top);
    error += problem->output.kind == NN_SOFTMAX ? y * (top - z)
             : problem->loss.kind == NN_CE      ? fmaxl(z, 0) - y * z + log1pl(expl(-fabsl(z)))
                                                : (z - y) * (z - y) / 2;
  }
  return problem->output.kind == NN_SOFTMAX ? error + logl(total) : error;
}

static double defined_error(example *e, const recipe *r) {
  double *layers[4] = {0};
  double *sums = layers[r->hidden_count] = nn_arena_matrix(&e->arena, r->rows, r->outputs);
  nn_problem linear = e->problem;
  linear.output.kind = NN_LINEAR;
  CHECK(nn_predict(&linear, e->starts, layers, &message) == NN_OK);
  long double error = 0;
  for (size_t i = 0; i < r->rows; i++) {
    error += e->problem.case_weights[i] * row_error(e, sums, r->outputs, i);
  }
  return (double)error;
}

static void give_shares_and_case_weights(example *e, const recipe *r) {
  double *shares = nn_arena_matrix(&e->arena, r->rows, r->outputs);
  double *case_weights = nn_arena_matrix(&e->arena, r->rows, 1);
  for (size_t i = 0; i < r->rows; i++) {
    case_weights[i] = below(4) || i == 0 ? 3 * uniform() : 0;
    shares[i + below(r->outputs) * r->rows] += 0.75;
    shares[i + below(r->outputs) * r->rows] += 0.25;
  }
  for (size_t j = 0; j < r->outputs; j++) e->targets[j] = shares + j * r->rows;
  e->problem.case_weights = case_weights;
}

TEST(heads_give_the_defined_error_and_its_gradient) {
  static const nn_activation_kind heads[] = {NN_LINEAR, NN_LOGISTIC, NN_SOFTMAX};
  for (int i = 0; i < scaled(60); i++) {
    recipe r = random_recipe(300);
    r.data = PLAIN, r.outputs = 2 + below(6), r.excludes = r.equal_starts = false;
    r.output_kind = heads[i % 3], r.loss = i % 3 ? NN_CE : NN_SSE;
    example *e = make_example(r);
    give_shares_and_case_weights(e, &r);
    if (i % 4 == 0) e->starts[e->weight_count - 1] = 1e5; /* sums far beyond exp's range */
    const size_t at = below(e->weight_count - 1);
    const double error = defined_error(e, &r), weight = e->starts[at], step = 1e-6;
    e->starts[at] = weight + step;
    double slope = defined_error(e, &r);
    e->starts[at] = weight - step;
    slope = (slope - defined_error(e, &r)) / (2 * step);
    e->starts[at] = weight;

    double first[2] = {0};
    const char *kernel;
    for (size_t k = 0; (kernel = nn_kernel_name(k)); k++) {
      nn_fast_data data;
      nn_fast_pass pass;
      nn_cancel_token token;
      nn_pacer pacer = nn_pacer_begin(&token, &e->problem);
      nn_fast_data_init(&data, &e->problem, nn_kernel_named(kernel), false, &e->arena);
      nn_fast_init(&pass, &data, &e->arena);
      nn_fast_set_weights(&pass, e->starts);
      double alone = nn_fast_evaluate_error(&pass, &pacer)->error;
      const nn_tile_totals *totals = nn_fast_evaluate(&pass, &pacer);
      CHECK(totals->error == alone && fabs(alone - error) <= 1e-11 * (1 + error));
      CHECK(i % 4 == 0 ||
            fabs(totals->gradient[at] - slope) <= 1e-6 * fabs(slope) + 1e-8 * (1 + error));
      if (k == 0) first[0] = alone, first[1] = totals->gradient[at];
      CHECK(strcmp(kernel, "generic") == 0 ||
            (alone == first[0] && totals->gradient[at] == first[1]));
    }
    free_example(e);
  }
}

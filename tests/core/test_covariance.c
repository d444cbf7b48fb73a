/* The information matrices and their inverse, on random shapes. */
#include "support.h"

#include "../../csrc/evaluate/information.h"
#include "../../csrc/evaluate/inverse.h"
#include "../../csrc/train/trainer.h"

static void find_gradient(nn_trainer *trainer, const double *weights, double *gradient) {
  double error;
  CHECK(nn_trainer_evaluate(trainer, weights, &error, gradient, &message) == NN_OK);
}

static void check_hessian(example *e, nn_trainer *trainer) {
  const size_t n = e->layout->free_count;
  double *hessian = nn_arena_matrix(&e->arena, n, n), *spread = nn_arena_matrix(&e->arena, n, n);
  double *above = nn_arena_matrix(&e->arena, e->weight_count, 2), *under = above + e->weight_count;
  nn_cancel_token token;
  nn_pacer pacer = nn_pacer_begin(&token, &e->problem);
  CHECK(nn_information(&trainer->problem, trainer->targets, e->starts, hessian, spread, &pacer,
                       &message) == NN_OK);
  for (size_t j = 0; j < e->weight_count; j++) {
    if (e->layout->fixed[j]) continue;
    double weight = e->starts[j];
    e->starts[j] = weight + 1e-5;
    find_gradient(trainer, e->starts, above);
    e->starts[j] = weight - 1e-5;
    find_gradient(trainer, e->starts, under);
    e->starts[j] = weight;
    for (size_t i = 0; i < e->weight_count; i++) {
      double slope = (above[i] - under[i]) / 2e-5;
      CHECK(e->layout->fixed[i] || fabs(*hessian++ - slope) < 1e-4 * (1 + fabs(slope)));
    }
  }
}

TEST(the_hessian_matches_differences_of_the_gradient) {
  const nn_activation_kind smooth[] = {NN_LINEAR, NN_LOGISTIC, NN_TANH, NN_SOFTPLUS};
  for (int i = 0; i < scaled(16); i++) {
    recipe r = random_recipe(300);
    r.data = PLAIN, r.inputs = 1 + r.inputs % 6;
    r.hidden_kind = smooth[i % 4], r.output_kind = smooth[i / 4 % 4];
    r.loss = r.output_kind == NN_LOGISTIC && i % 2 ? NN_CE : NN_SSE;
    example *e = make_example(r);
    for (size_t w = 0; w < e->weight_count; w++) e->starts[w] *= 0.4;
    nn_settings settings = settings_for("lbfgs", 1, "auto", "auto");
    nn_trainer *trainer;
    CHECK(nn_trainer_create(&e->problem, &settings, &trainer, &message) == NN_OK);
    check_hessian(e, trainer);
    nn_trainer_free(trainer), free_example(e);
  }
}

TEST(an_inverse_undoes_its_matrix) {
  const nn_kernel *kernel = nn_kernel_named("auto");
  nn_problem problem = {0};
  nn_cancel_token token;
  nn_pacer pacer = nn_pacer_begin(&token, &problem);
  for (size_t n = 1; n < 110; n += 9) {
    nn_arena arena = {0};
    double *matrix = nn_arena_matrix(&arena, n, n), *inverse = nn_arena_matrix(&arena, n, n),
           *product = nn_arena_matrix(&arena, n, n), condition;
    for (size_t i = 0; i < n * n; i++) matrix[i] = inverse[i] = normal();
    CHECK(nn_invert(kernel, inverse, n, &condition, &pacer, &message) == NN_OK);
    CHECK(nn_square_product(kernel, matrix, inverse, n, product, &pacer));
    for (size_t i = 0; i < n * n; i++) CHECK(fabs(product[i] - (i % (n + 1) == 0)) < 1e-9);
    nn_arena_free(arena);
  }
}

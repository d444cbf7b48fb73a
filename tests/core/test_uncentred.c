/* Scaled inputs that the fast pass reads without their centres. */
#include "support.h"

#include "../../csrc/train/trainer.h"

TEST(inputs_of_mostly_zeros_train_as_centred_ones_do) {
  for (int i = 0; i < scaled(20); i++) {
    recipe r = random_recipe(300);
    r.rows += 100, r.inputs = MOST_COLUMNS, r.data = SPARSE_BINARY, r.equal_starts = false;
    r.loss = NN_SSE; /* the two passes part where cross-entropy saturates */
    example *e = make_example(r);
    bool *held_out = nn_arena_take(&e->arena, r.rows, sizeof *held_out);
    for (size_t row = 0; row < r.rows; row++) {
      ((double *)e->inputs[0])[row] = 3 + normal(); /* this one stays centred */
      ((double *)e->inputs[1])[row] = 0;
      held_out[row] = row % 3 == 0;
    }
    e->problem.held_out = held_out;
    fit fits[2];
    for (int exact = 0; exact < 2; exact++) {
      nn_settings settings = settings_for("lbfgs", 4, exact ? "exact" : "auto", "auto");
      settings.scale = 1, settings.decay = 0.1;
      fits[exact] = train(e, &settings, 1);
    }
    CHECK(fits[0].network->offsets || fits[0].network->method == NN_EXACT_ONLY);
    const nn_report a = nn_run_report(fits[0].runs[0]), b = nn_run_report(fits[1].runs[0]);
    CHECK(fabs(a.validation_error - b.validation_error) <= 1e-8 * b.validation_error);
    for (size_t k = 0; k < e->weight_count; k++) {
      CHECK(fabs(nn_run_weights(fits[0].runs[0])[k] - nn_run_weights(fits[1].runs[0])[k]) < 1e-8);
    }
    free_fit(fits[0]), free_fit(fits[1]), free_example(e);
  }
}

/* The way forward's own exp and log, and its reading of sparse inputs in place. */
#include "support.h"

#include "../../csrc/evaluate/exact/elementary.h"
#include "../../csrc/evaluate/exact/forward.h"

static bool is_within_3_ulp(double found, double expected) {
  double size = fabs(expected);
  return fabs(found - expected) <= 3 * (nextafter(size, INFINITY) - size);
}

TEST(own_exp_and_log_are_as_accurate_as_libm) {
  for (int trial = 0; trial < scaled(200000); trial++) {
    double t = uniform() * (trial % 2 ? 1 : pow(2, -(double)below(80)));
    double x = trial % 3 ? -3 * t : -760 * t, large = 1 + t * pow(2, (double)below(20));
    CHECK(is_within_3_ulp(nn_small_exp(x), exp(x)));
    CHECK(is_within_3_ulp(nn_small_expm1(x), expm1(x)));
    CHECK(is_within_3_ulp(nn_small_log1p(t), log1p(t)));
    CHECK(is_within_3_ulp(nn_large_log(large), log(large)));
  }
  CHECK(nn_small_exp(0) == 1 && nn_small_exp(-INFINITY) == 0 && isnan(nn_small_exp(NAN)));
  CHECK(nn_small_expm1(-INFINITY) == -1 && nn_large_log(1) == 0 && isnan(nn_large_log(NAN)));
}

TEST(softplus_gives_a_value_the_same_bytes_in_any_batch) {
  double z[777] = {INFINITY, -INFINITY, NAN, 0, 1e300}, all[NN_COUNT(z)];
  for (size_t i = 5; i < NN_COUNT(z); i++) z[i] = 10 * normal();
  memcpy(all, z, sizeof z);
  nn_softplus(all, NN_COUNT(z));
  CHECK(all[0] == INFINITY && all[1] == 0 && isnan(all[2]) && all[3] == log(2) && all[4] == 1e300);
  for (size_t i = 5; i < NN_COUNT(z); i++) {
    nn_softplus(z + i, 1);
    CHECK(z[i] == all[i]);
  }
}

TEST(sparse_inputs_predict_the_bytes_of_dense_ones) {
  enum { ROWS = 1100, COLUMNS = 90, UNITS = 3 };
  static double dense[COLUMNS][ROWS], values[ROWS * COLUMNS], outputs[2][ROWS * UNITS];
  static int32_t indices[ROWS * COLUMNS];
  int64_t starts[ROWS + 1] = {0}, count = 0;
  const double *columns[COLUMNS];
  for (size_t i = 0; i < ROWS; starts[++i] = count) {
    for (int32_t j = 0; j < COLUMNS; j++) {
      columns[j] = dense[j];
      if (below(i < ROWS / 2 ? 50 : 3) > 0) continue; /* the later blocks are too dense */
      dense[j][i] = values[count] = normal(), indices[count++] = j;
    }
  }
  const nn_table tables[] = {{.columns = columns, .stride = 1},
                             {.values = values, .row_starts = starts, .column_indices = indices}};
  nn_layout *layout;
  CHECK(nn_layout_create(COLUMNS, NULL, 0, UNITS, 1, &layout, &message) == NN_OK);
  for (int trial = 0; trial < 3; trial++) {
    double weights[(COLUMNS + 1) * UNITS];
    for (size_t i = 0; i < NN_COUNT(weights); i++) weights[i] = trial == 1 ? -0.0 : normal();
    if (trial == 2) weights[7] = INFINITY;
    for (int k = 0; k < 2; k++) {
      nn_problem problem = {.layout = layout, .rows = ROWS, .inputs = tables[k]};
      CHECK(nn_predict(&problem, weights, (double *[]){outputs[k]}, &message) == NN_OK);
    }
    CHECK(memcmp(outputs[0], outputs[1], sizeof outputs[0]) == 0);
  }
  nn_layout_free(layout);
}

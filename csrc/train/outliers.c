#include "outliers.h"

#include <stdlib.h>

/* A stray row has an input this many times as large as any that training saw. */
static const double STRAY_ABOVE = 30;
/* A standard deviation, over the range of the middle 80% of the values. The normal's is 0.4. */
static const double INFLATED_ABOVE = 4;
enum { FEWEST_ROWS = 10, STRAYS_ONE_IN = 10, SAMPLE = 256, BAND = 32 };

static void find_largest(const nn_problem *problem, double *band, double *largest) {
  const size_t columns = problem->layout->sizes[0];
  for (size_t first = 0; first < problem->rows; first += BAND) {
    const size_t rows = nn_min_size(BAND, problem->rows - first);
    nn_table_copy(problem->inputs, first, rows, columns, band, BAND);
    for (size_t j = 0; j < columns; j++) {
      largest[j] = nn_max(nn_largest_magnitude(band + j * BAND, rows), largest[j]);
    }
  }
}

static bool is_stray(const double *row, const double *largest, size_t columns) {
  for (size_t j = 0; j < columns; j++) {
    if (largest[j] > 0 && fabs(row[j]) > STRAY_ABOVE * largest[j]) return true;
  }
  return false;
}

void nn_drop_stray_rows(const nn_problem *training, nn_problem *held_out, nn_table_view *views,
                        nn_arena *arena) {
  if (training->rows < FEWEST_ROWS || training->inputs.row_starts) return;
  const size_t columns = training->layout->sizes[0];
  double *band = nn_arena_matrix(arena, BAND, columns),
         *largest = nn_arena_matrix(arena, columns, 1);
  double *weights = held_out->case_weights ? nn_arena_matrix(arena, held_out->rows, 1) : NULL;
  uint32_t *rows = nn_arena_take(arena, held_out->rows, sizeof *rows);
  if (arena->failed) return;
  find_largest(training, band, largest);
  size_t kept = 0;
  for (size_t i = 0; i < held_out->rows; i++) {
    nn_table_copy(held_out->inputs, i, 1, columns, band, 1);
    if (is_stray(band, largest, columns)) continue;
    if (weights) weights[kept] = held_out->case_weights[i];
    rows[kept++] = views[0].rows[i];
  }
  /* Many are a group that differs, which the held-out rows are there to judge. */
  if (kept == 0 || held_out->rows - kept > 1 + held_out->rows / STRAYS_ONE_IN) return;
  held_out->rows = kept, held_out->case_weights = weights;
  views[0].rows = views[1].rows = rows;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Gives the most extreme value if the column's spread is inflated, and otherwise NaN. */
static double outlier_in(const nn_problem *problem, nn_table table, size_t column) {
  double sample[SAMPLE];
  size_t count = 0;
  for (size_t i = 0; i < problem->rows; i += problem->rows / SAMPLE + 1) {
    if (nn_case_weight(problem, i) > 0) sample[count++] = nn_table_at(table, i, column);
  }
  if (count < FEWEST_ROWS) return NAN;
  qsort(sample, count, sizeof *sample, ascending);
  const double median = sample[count / 2];
  const double range = sample[count - 1 - count / 10] - sample[count / 10];
  /* Mostly one value: rare events, or a rare level. */
  if (sample[count / 4] == sample[count - 1 - count / 4]) return NAN;
  double extreme = median, squares = 0, weight = 0;
  for (size_t i = 0; i < problem->rows; i++) {
    const double value = nn_table_at(table, i, column), distance = (value - median) / range;
    if (nn_case_weight(problem, i) == 0) continue;
    squares += nn_case_weight(problem, i) * distance * distance;
    weight += nn_case_weight(problem, i);
    if (fabs(value - median) > fabs(extreme - median)) extreme = value;
  }
  return sqrt(squares / weight) > INFLATED_ABOVE ? extreme : NAN;
}

nn_outlier nn_find_outlier(const nn_problem *problem) {
  const size_t inputs = problem->layout->sizes[0];
  const size_t columns = inputs + nn_output_count(problem->layout);
  for (size_t j = problem->inputs.row_starts ? inputs : 0; j < columns; j++) {
    double value = j < inputs ? outlier_in(problem, problem->inputs, j)
                              : outlier_in(problem, problem->targets, j - inputs);
    if (!isnan(value)) return (nn_outlier){j, value};
  }
  return (nn_outlier){0, NAN};
}

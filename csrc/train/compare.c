/* The statistics of Bailey's Figure 5, which compares two algorithms from the same starts. */
#include "../model/problem.h"

double nn_share_of_ascents(const double *steps, const double *errors, const double *rejections,
                           size_t rows) {
  if (rows == 0 || steps[rows - 1] != (double)rows) return NAN;
  double stepped_from = errors[0], ascents = 0;
  for (size_t i = 1; i < rows; i++) {
    ascents += !(errors[i] <= stepped_from);
    if (rejections[i] == rejections[i - 1]) stepped_from = errors[i];
  }
  return ascents / (double)nn_max_size(rows - 1, 1);
}

bool nn_rows_name_classes(nn_table targets, size_t rows, size_t columns) {
  return (columns == 1 ? nn_targets_are_binary : nn_targets_are_classes)(targets, rows, columns);
}

double nn_percent_correct(const double *shares, const double *targets, size_t rows,
                          size_t columns) {
  double sum = 0;
  for (size_t i = 0; i < rows * columns; i++) {
    sum += columns == 1 ? shares[i + (targets[i] == 1) * rows] : shares[i] * targets[i];
  }
  return 100 * sum / (double)rows;
}

double nn_root_mean_square_error(const double *outputs, const double *targets, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += (outputs[i] - targets[i]) * (outputs[i] - targets[i]);
  return isnan(sum) ? INFINITY : sqrt(sum / (double)count);
}

/* The two-sided binomial test at one half. Terms are relative to the middle one, so none overflows,
 * and no library function can make the result depend on the platform. */
static double sign_test(size_t fewer, size_t count) {
  double term = 1, tail = 0, total = 0;
  for (size_t k = count / 2 + 1; k-- > 0;) {
    total += 2 * k == count ? term : 2 * term;
    if (k <= fewer) tail += term;
    term *= (double)k / (double)(count - k + 1);
  }
  return nn_min(1, 2 * tail / total);
}

nn_pairing nn_compare_pairs(const double *baseline, const double *scores, size_t count,
                            size_t comparisons) {
  size_t higher = 0, lower = 0;
  for (size_t i = 0; i < count; i++) {
    higher += scores[i] > baseline[i];
    lower += scores[i] < baseline[i];
  }
  double p_value = sign_test(nn_min_size(higher, lower), higher + lower);
  return (nn_pairing){.baseline_higher = 100 * (double)lower / (double)count,
                      .higher = 100 * (double)higher / (double)count,
                      .p_value = p_value,
                      .significant = p_value * (double)comparisons < 0.05};
}

/* Reads targets and outputs as classes. */
#include "problem.h"

#include "../support/table.h"

bool nn_targets_are_binary(nn_table targets, size_t rows, size_t columns) {
  for (size_t j = 0; j < columns; j++) {
    for (size_t i = 0; i < rows; i++) {
      double target = nn_table_at(targets, i, j);
      if ((target != 0) & (target != 1)) return false;
    }
  }
  return true;
}

bool nn_targets_are_classes(nn_table targets, size_t rows, size_t columns) {
  if (columns < 2 || !nn_targets_are_binary(targets, rows, columns)) return false;
  for (size_t i = 0; i < rows; i++) {
    double ones = 0;
    for (size_t j = 0; j < columns; j++) ones += nn_table_at(targets, i, j);
    if (ones != 1) return false;
  }
  return true;
}

static double score(nn_table outputs, size_t columns, size_t row, size_t class) {
  if (columns > 1) return nn_table_at(outputs, row, class);
  return class == 1 ? nn_table_at(outputs, row, 0) : 1 - nn_table_at(outputs, row, 0);
}

static int32_t best_class(nn_table outputs, size_t columns, size_t row) {
  size_t best = 0;
  double highest = -INFINITY;
  for (size_t class = 0; class < nn_max_size(columns, 2); class++) {
    double own = score(outputs, columns, row, class);
    if (isnan(own)) return -1;
    best = own > highest ? class : best;
    highest = nn_max(own, highest);
  }
  return (int32_t)best;
}

void nn_best_classes(nn_table outputs, size_t rows, size_t columns, int32_t *classes) {
  for (size_t i = 0; i < rows; i++) classes[i] = best_class(outputs, columns, i);
}

void nn_class_shares(nn_table outputs, size_t rows, size_t columns, double *shares) {
  const size_t classes = nn_max_size(columns, 2);
  for (size_t i = 0; i < rows; i++) {
    double total = 0;
    for (size_t j = 0; j < classes; j++) {
      total += shares[i + j * rows] = nn_max(0, score(outputs, columns, i, j));
    }
    /* Where shares make no sense, the best class takes all. */
    int32_t winner = total == 0 || isinf(total) ? best_class(outputs, columns, i) : -1;
    for (size_t j = 0; j < classes; j++) {
      shares[i + j * rows] = winner < 0 ? shares[i + j * rows] / total : j == (size_t)winner;
    }
  }
}

/* Softmax on the exact pass, where a block's columns are the outputs. */
#include "forward.h"

enum { BAND = 64 };

void nn_softmax(double *values, size_t rows, size_t columns, double *logs) {
  for (size_t first = 0; first < rows; first += BAND) {
    const size_t count = nn_min_size(BAND, rows - first);
    double highest[BAND], totals[BAND] = {0};
    for (size_t i = 0; i < count; i++) highest[i] = -INFINITY;
    for (size_t j = 0; j < columns; j++) {
      for (size_t i = 0; i < count; i++)
        highest[i] = nn_max(values[first + i + j * rows], highest[i]);
    }
    for (size_t j = 0; j < columns; j++) {
      double *z = values + first + j * rows;
      for (size_t i = 0; i < count; i++) z[i] -= highest[i];
      if (logs) memcpy(logs + first + j * rows, z, count * sizeof *z);
      for (size_t i = 0; i < count; i++) totals[i] += z[i] = exp(z[i]);
    }
    for (size_t j = 0; j < columns; j++) {
      for (size_t i = 0; i < count; i++) values[first + i + j * rows] /= totals[i];
    }
    for (size_t i = 0; logs && i < count; i++) {
      double log_total = log(totals[i]);
      for (size_t j = 0; j < columns; j++) logs[first + i + j * rows] -= log_total;
    }
  }
}

/* 1 in the output's own sum, and minus its share among the others in each other sum. */
void nn_softmax_log_odds_slopes(const double *logs, size_t rows, size_t columns, size_t output,
                                double *slopes) {
  memcpy(slopes, logs, rows * columns * sizeof *slopes);
  for (size_t i = 0; i < rows; i++) slopes[i + output * rows] = -INFINITY;
  nn_softmax(slopes, rows, columns, NULL);
  for (size_t i = 0; i < rows * columns; i++) slopes[i] = -slopes[i];
  for (size_t i = 0; i < rows; i++) slopes[i + output * rows] = 1;
}

/* Softmax on the exact pass, where a block's columns are the outputs. */
#include "elementary.h"
#include "forward.h"

enum { BAND = 64 };

NN_ALWAYS_INLINE double *softmax(double *values, size_t rows, size_t columns, double *logs) {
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
      for (size_t i = 0; i < count; i++) totals[i] += z[i] = nn_small_exp(z[i]);
    }
    for (size_t j = 0; j < columns; j++) {
      for (size_t i = 0; i < count; i++) values[first + i + j * rows] /= totals[i];
    }
    if (!logs) continue;
    for (size_t i = 0; i < count; i++) totals[i] = nn_large_log(totals[i]);
    for (size_t j = 0; j < columns; j++) {
      for (size_t i = 0; i < count; i++) logs[first + i + j * rows] -= totals[i];
    }
  }
  return values;
}

NN_VECTORISED(double *, softmax_in_vectors, softmax,
              (double *values, size_t rows, size_t columns, double *logs),
              (values, rows, columns, logs))

void nn_softmax(double *values, size_t rows, size_t columns, double *logs) {
  softmax_in_vectors(values, rows, columns, logs);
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

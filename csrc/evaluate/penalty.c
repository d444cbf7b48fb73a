#include "penalty.h"

#include "../support/vectorised.h"

/* A fixed number, so that every vector width rounds the sum alike. */
enum { LANES = 8 };

NN_ALWAYS_INLINE double penalise(const bool *restrict exempt, size_t count, double decay,
                                 const double *restrict weights, double *restrict gradient) {
  double lanes[LANES] = {0}, sum = 0;
  const uint8_t *flags = (const uint8_t *)exempt;
  size_t i = 0;
  for (; i + LANES <= count; i += LANES) {
    NN_EACH_LANE (k, LANES) {
      double weight = weights[i + k] * (double)(1 - flags[i + k]);
      lanes[k] += weight * weight;
      gradient[i + k] += decay * weight;
    }
  }
  for (; i < count; i++) {
    double weight = exempt[i] ? 0 : weights[i];
    sum += weight * weight;
    gradient[i] += decay * weight;
  }
  for (int k = 0; k < LANES; k++) sum += lanes[k];
  return 0.5 * decay * sum;
}

NN_VECTORISED(double, penalise_in_vectors, penalise,
              (const bool *exempt, size_t count, double decay, const double *weights,
               double *gradient),
              (exempt, count, decay, weights, gradient))

double nn_add_penalty(const nn_layout *layout, double decay, const double *weights,
                      double *gradient) {
  if (decay == 0) return 0;
  return penalise_in_vectors(layout->unpenalised, layout->weight_count, decay, weights, gradient);
}

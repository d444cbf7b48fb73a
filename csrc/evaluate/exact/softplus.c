/* Softplus on the exact pass. */
#include "elementary.h"
#include "forward.h"

NN_ALWAYS_INLINE double *softplus(double *z, size_t count) {
  enum { BAND = 256 }; /* two short loops overlap their waits better than one long one */
  for (size_t first = 0; first < count; first += BAND) {
    const size_t size = nn_min_size(BAND, count - first);
    double *band = z + first, powers[BAND];
    for (size_t i = 0; i < size; i++) powers[i] = nn_small_exp(-fabs(band[i]));
    for (size_t i = 0; i < size; i++) band[i] = nn_max(0, band[i]) + nn_small_log1p(powers[i]);
  }
  return z;
}

NN_ALWAYS_INLINE double *times_slope(const double *outputs, const double *factors, double *out,
                                     size_t count) {
  for (size_t i = 0; i < count; i++) out[i] = -nn_small_expm1(-outputs[i]) * factors[i];
  return out;
}

NN_VECTORISED(double *, softplus_in_vectors, softplus, (double *z, size_t count), (z, count))
NN_VECTORISED(double *, times_slope_in_vectors, times_slope,
              (const double *outputs, const double *factors, double *out, size_t count),
              (outputs, factors, out, count))

void nn_softplus(double *values, size_t count) { softplus_in_vectors(values, count); }

void nn_softplus_times_slope(const double *outputs, const double *factors, double *out,
                             size_t count) {
  times_slope_in_vectors(outputs, factors, out, count);
}

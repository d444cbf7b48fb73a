/* The fast pass's matrix products, on strips, with their sums in registers. */
#ifndef NN_FAST_PRODUCTS_H
#define NN_FAST_PRODUCTS_H

#include "vector.h"

INLINE void combine_block(const double *in, nn_view weights, double *out, const int units) {
  for (size_t row = 0; row < NN_STRIP; row += GROUP_ROWS) {
    vec sums[6][GROUP] = {0}, factors[6];
    for (size_t i = 0; i < weights.rows; i++) {
      NN_UNROLLED (j, units) {
        factors[j] = splat(weights.values[i * weights.row_step + j * weights.column_step]);
      }
      NN_UNROLLED (k, GROUP) {
        vec x = load(in + i * NN_STRIP + row + k * LANES);
        NN_UNROLLED (j, units) sums[j][k] = multiply_add(x, factors[j], sums[j][k]);
      }
    }
    NN_UNROLLED (j, units) {
      NN_UNROLLED (k, GROUP) store(out + j * NN_STRIP + row + k * LANES, sums[j][k]);
    }
  }
}

/* out = in x weights, for one strip. */
FUNCTION void combine(const double *in, const nn_view *weights, double *out) {
  for (size_t j = 0, size; j < weights->columns; j += size) {
    size = next_block(weights->columns - j, UNIT_BLOCK);
    nn_view part = *weights;
    part.values += j * part.column_step;
#define CALL(n) combine_block(in, part, out + j * NN_STRIP, n)
    WITH_UNIT_BLOCK(size, CALL)
#undef CALL
  }
}

enum { INPUT_BLOCK = 4 };

typedef struct {
  const double *in, *deltas;
  size_t inputs, units, strips;
  double *lanes;
  bool overwrite;
  const double *prefetch;
} gradient_job;

INLINE void gradient_block(const gradient_job *job, size_t first_input, size_t first_unit,
                           const int inputs, const int units) {
  const size_t height = job->inputs, width = job->units;
  for (size_t lane = 0; lane < NN_SUM_LANES; lane += LANES) {
    double *lanes = job->lanes + (first_input + first_unit * height) * NN_SUM_LANES + lane;
    vec sums[6][INPUT_BLOCK] = {0}, deltas[6];
    if (!job->overwrite) {
      NN_UNROLLED (j, units) {
        NN_UNROLLED (i, inputs) sums[j][i] = load(lanes + (i + j * height) * NN_SUM_LANES);
      }
    }
    for (size_t strip = 0; strip < job->strips; strip++) {
      size_t in_at = (strip * height + first_input) * NN_STRIP;
      const double *delta = job->deltas + (strip * width + first_unit) * NN_STRIP;
      for (size_t row = lane; row < NN_STRIP; row += NN_SUM_LANES) {
        NN_UNROLLED (j, units) deltas[j] = load(delta + j * NN_STRIP + row);
        NN_UNROLLED (i, inputs) {
          vec x = load(job->in + in_at + i * NN_STRIP + row);
          NN_UNROLLED (j, units) sums[j][i] = multiply_add(x, deltas[j], sums[j][i]);
        }
        if (job->prefetch) {
          NN_UNROLLED (i, inputs)
            __builtin_prefetch(job->prefetch + in_at + i * NN_STRIP + row, 0, 2);
        }
      }
    }
    NN_UNROLLED (j, units) {
      NN_UNROLLED (i, inputs) store(lanes + (i + j * height) * NN_SUM_LANES, sums[j][i]);
    }
  }
}

INLINE void gradient_of_inputs(gradient_job job, size_t first_input, const int inputs) {
  for (size_t j = 0, size; j < job.units; j += size) {
    size = next_block(job.units - j, UNIT_BLOCK);
#define CALL(n) gradient_block(&job, first_input, j, inputs, n)
    WITH_UNIT_BLOCK(size, CALL)
#undef CALL
    job.prefetch = NULL;
  }
}

/* lanes += t(in) x deltas, for one tile. */
FUNCTION void add_gradient(const gradient_job *job) {
  for (size_t i = 0, size; i < job->inputs; i += size) {
    size = next_block(job->inputs - i, INPUT_BLOCK);
    switch (size) {
      case 1:
        gradient_of_inputs(*job, i, 1);
        break;
      case 2:
        gradient_of_inputs(*job, i, 2);
        break;
      case 3:
        gradient_of_inputs(*job, i, 3);
        break;
      default:
        gradient_of_inputs(*job, i, INPUT_BLOCK);
    }
  }
}

FUNCTION void fold_lanes(const double *lanes, size_t count, double *sums) {
  typedef double pair __attribute__((vector_size(16)));
  for (size_t i = 0; i < count; i++) {
    pair parts[NN_SUM_LANES / 2];
    NN_UNROLLED (k, NN_SUM_LANES / 2)
      memcpy(&parts[k], lanes + i * NN_SUM_LANES + 2 * k, sizeof(pair));
    pair sum = (parts[0] + parts[2]) + (parts[1] + parts[3]);
    sums[i] = sum[0] + sum[1];
  }
}

FUNCTION void add_terms(const double *terms, double *sums, size_t count) {
  for (size_t i = 0; i < count; i += LANES) store(sums + i, load(sums + i) + load(terms + i));
}

#endif

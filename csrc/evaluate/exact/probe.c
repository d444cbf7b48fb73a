/* R's own BLAS is the reference one, and many times slower than the built-in products that round as
 * it does. A BLAS picks its order of operations from the shapes and not from the values, so random
 * matrices of a fit's own shapes show whether it is such a one. */
#include "products.h"

/* A short sum in another order still comes out the same about half the time, and the order may
 * differ at a single element, so small products are tried many times. */
enum { WORK_TO_SPEND = 1 << 18, LEAST_TRIALS = 3, MOST_TRIALS = 64 };

typedef struct {
  const nn_algebra *host;
  nn_algebra built_in;
  nn_pacer *pacer;
  uint64_t random;
  double *x, *y, *expected, *found;
} probe;

static nn_matrix fill(probe *p, double *values, size_t rows, size_t columns) {
  for (size_t i = 0; i < rows * columns; i++) values[i] = nn_next_random(&p->random);
  return (nn_matrix){values, rows, columns, true};
}

static bool agree(const probe *p, size_t count) {
  return nn_pace(p->pacer, 100 * count) &&
         memcmp(p->expected, p->found, count * sizeof(double)) == 0;
}

static bool layer_agrees(probe *p, size_t rows, size_t inputs, size_t units, bool goes_back) {
  nn_matrix x = fill(p, p->x, rows, inputs + 1), y = fill(p, p->y, inputs + 1, units);
  nn_product(p->host, x, y, p->expected);
  nn_product(&p->built_in, x, y, p->found);
  if (!agree(p, rows * units)) return false;

  y = fill(p, p->y, rows, units);
  memset(p->found, 0, (inputs + 1) * units * sizeof(double));
  nn_crossprod(p->host, x, y, p->expected);
  nn_crossprod(&p->built_in, x, y, p->found);
  if (!agree(p, (inputs + 1) * units)) return false;
  if (!goes_back) return true;

  x = fill(p, p->x, inputs, units);
  nn_tcrossprod(p->host, y, x, p->expected, rows);
  nn_tcrossprod(&p->built_in, y, x, p->found, rows);
  return agree(p, rows * inputs);
}

bool nn_rounds_as_built_in(const nn_algebra *algebra, const nn_layout *layout, size_t rows,
                           nn_pacer *pacer) {
  size_t columns = nn_max_size(layout->widest, layout->sizes[0]) + 1;
  const nn_arithmetic *host = &algebra->arithmetic;
  if (host->matprod == NN_MATPROD_INTERNAL || host->found[NN_OWN_LOOPS] ||
      host->found[NN_OWN_PRODUCTS] || nn_is_huge(layout, rows)) {
    return false;
  }
  size_t values = nn_max_size(rows * columns, layout->weight_count);
  nn_arena arena = {0};
  probe p = {.host = algebra,
             .built_in = {.kernel = algebra->kernel},
             .pacer = pacer,
             .x = nn_arena_matrix(&arena, values, 1),
             .y = nn_arena_matrix(&arena, values, 1),
             .expected = nn_arena_matrix(&arena, values, 1),
             .found = nn_arena_matrix(&arena, values, 1)};
  bool agrees = !arena.failed;
  for (size_t l = 0; l < layout->layer_count && agrees; l++) {
    size_t inputs = layout->sizes[l], units = layout->sizes[l + 1];
    size_t trials =
        nn_min_size(MOST_TRIALS, LEAST_TRIALS + WORK_TO_SPEND / rows / (inputs + 1) / units);
    while (agrees && trials-- > 0) agrees = layer_agrees(&p, rows, inputs, units, l > 0);
  }
  nn_arena_free(arena);
  return agrees;
}

/* Keeps one of each set of equal rows. */
#include "thinning.h"

#include "../../support/random.h"
#include "../../support/vectorised.h"
#include "packed_rows.h"

/* Adds a random combination of each row's values to its digest. */
NN_ALWAYS_INLINE double *digest_each(packed matrix, size_t strips, const double *factors,
                                     double *restrict digests) {
  for (size_t first = 0; first < strips * NN_STRIP; first += NN_STRIP) {
    for (size_t j = 1; j < matrix.columns; j++) {
      const double *column = cell(matrix, first, j);
      for (size_t i = 0; i < NN_STRIP; i++) digests[first + i] += factors[j] * column[i];
    }
  }
  return digests;
}

NN_VECTORISED(double *, digest, digest_each,
              (packed matrix, size_t strips, const double *factors, double *restrict digests),
              (matrix, strips, factors, digests))

static bool are_equal(packed matrix, size_t a, size_t b) {
  const double *first = cell(matrix, a, 0), *second = cell(matrix, b, 0);
  size_t j = 1;
  while (j < matrix.columns && first[j * NN_STRIP] == second[j * NN_STRIP]) j++;
  return j == matrix.columns;
}

/* The first row that equals this one, or the row itself. Slots hold a row plus 1. Only a few are
 * tried, so that no data can make this slow. */
static size_t find_equal(const nn_fast_data *data, const double *digests, uint32_t *slots,
                         size_t slot_count, size_t row) {
  enum { TRIES = 4 };
  uint64_t bits;
  memcpy(&bits, &digests[row], sizeof bits);
  uint32_t *slot = slots + (bits * 0x9e3779b97f4a7c15u >> 32) * (slot_count - TRIES) / (1ull << 32);
  for (const uint32_t *end = slot + TRIES; slot < end; slot++) {
    if (*slot == 0) *slot = (uint32_t)row + 1;
    const size_t other = *slot - 1;
    if (other == row || (digests[other] == digests[row] && are_equal(inputs_of(data), other, row) &&
                         are_equal(targets_of(data), other, row)))
      return other;
  }
  return row;
}

void nn_merge_equal_rows(nn_fast_data *data, nn_arena *arena) {
  const packed inputs = inputs_of(data), targets = targets_of(data);
  const size_t slot_count = 4 * data->rows, factor_count = inputs.columns + targets.columns;
  nn_arena spare = {0};
  double *factors = nn_arena_matrix(&spare, factor_count, 1);
  double *digests = nn_arena_matrix(&spare, data->strips, NN_STRIP);
  uint32_t *slots = nn_arena_take(&spare, slot_count, sizeof *slots);
  uint32_t *copies = nn_arena_take(&spare, data->rows, sizeof *copies);
  uint32_t *distinct = nn_arena_take(&spare, data->rows, sizeof *distinct);
  if (!spare.failed) {
    nn_random random = {0};
    for (size_t j = 0; j < factor_count; j++) factors[j] = nn_uniform(&random);
    digest(inputs, data->strips, factors, digests);
    digest(targets, data->strips, factors + inputs.columns, digests);
    size_t count = 0;
    for (size_t row = 0; row < data->rows; row++) {
      if (copies[find_equal(data, digests, slots, slot_count, row)]++ == 0)
        distinct[count++] = (uint32_t)row;
    }
    /* Moving the rows takes as long as several steps. */
    if (nn_divide_up(count, NN_STRIP) < data->strips - data->strips / 16) {
      for (size_t i = 0; i < count; i++) {
        *cell(targets, distinct[i], 0) = copies[distinct[i]];
        data->most_copies = nn_max(data->most_copies, copies[distinct[i]]);
      }
      keep_rows(data, distinct, count, &spare);
    }
  }
  finish(spare, arena);
}

#include "thinning.h"

#include <stdlib.h>

#include "../../support/random.h"
#include "../../support/vectorised.h"

/* A matrix in strips. */
typedef struct {
  double *values;
  size_t columns; /* with the one before its own */
} packed;

static packed inputs_of(const nn_fast_data *data) {
  return (packed){data->inputs, data->problem->layout->sizes[0] + 1};
}

static packed targets_of(const nn_fast_data *data) {
  return (packed){data->targets, nn_output_count(data->problem->layout) + 1};
}

static double *cell(packed matrix, size_t row, size_t column) {
  return matrix.values + (row / NN_STRIP * matrix.columns + column) * NN_STRIP + row % NN_STRIP;
}

static void pick_rows(packed matrix, size_t strips, const uint32_t *rows, size_t count,
                      nn_arena *spare) {
  const packed old = {nn_arena_matrix(spare, strips * NN_STRIP, matrix.columns), matrix.columns};
  if (!old.values) return;
  memcpy(old.values, matrix.values, strips * NN_STRIP * matrix.columns * sizeof(double));
  for (size_t row = 0; row < nn_divide_up(count, NN_STRIP) * NN_STRIP; row++) {
    const double *from = cell(old, rows[nn_min_size(row, count - 1)], 0);
    double *to = cell(matrix, row, 0);
    for (size_t j = 0; j < matrix.columns; j++) to[j * NN_STRIP] = from[j * NN_STRIP];
  }
}

/* Leaves just these rows, in this order, padded as ever with the last one at a weight of 0. */
static void keep_rows(nn_fast_data *data, const uint32_t *rows, size_t count, nn_arena *spare) {
  pick_rows(inputs_of(data), data->strips, rows, count, spare);
  pick_rows(targets_of(data), data->strips, rows, count, spare);
  data->rows = count;
  data->strips = nn_divide_up(count, NN_STRIP);
  for (size_t row = count; row < data->strips * NN_STRIP; row++)
    *cell(targets_of(data), row, 0) = 0;
}

static void finish(nn_arena spare, nn_arena *arena) {
  arena->failed |= spare.failed;
  nn_arena_free(spare);
}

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

/* Adds to each input's count its values in these strips that are not 0. */
NN_ALWAYS_INLINE size_t *count_each(packed inputs, size_t first, size_t end, size_t *counts) {
  for (size_t strip = first; strip < end; strip++) {
    for (size_t j = 0; j < inputs.columns; j++) {
      const double *column = cell(inputs, strip * NN_STRIP, j);
      size_t count = 0;
      for (size_t i = 0; i < NN_STRIP; i++) count += column[i] != 0;
      counts[j] += count;
    }
  }
  return counts;
}

NN_VECTORISED(size_t *, count_present, count_each,
              (packed inputs, size_t first, size_t end, size_t *counts),
              (inputs, first, end, counts))

typedef struct {
  size_t count, input;
} rarity;

static int rarest_first(const void *first, const void *second) {
  const rarity *a = first, *b = second;
  return a->count != b->count ? (a->count > b->count) - (a->count < b->count)
                              : (a->input > b->input) - (a->input < b->input);
}

/* Orders the rows by the first of these inputs that each has. */
static void sort_rows(nn_fast_data *data, const rarity *rare, size_t rare_count, nn_arena *spare) {
  uint32_t *order = nn_arena_take(spare, data->rows, sizeof *order);
  uint32_t *ranks = nn_arena_take(spare, data->rows, sizeof *ranks);
  size_t *starts = nn_arena_take(spare, rare_count + 2, sizeof *starts);
  if (spare->failed) return;
  for (size_t row = 0; row < data->rows; row++) {
    const double *values = cell(inputs_of(data), row, 0);
    uint32_t rank = 0;
    while (rank < rare_count && values[rare[rank].input * NN_STRIP] == 0) rank++;
    ranks[row] = rank;
    starts[rank + 1]++;
  }
  for (size_t rank = 0; rank < rare_count; rank++) starts[rank + 1] += starts[rank];
  for (size_t row = 0; row < data->rows; row++) order[starts[ranks[row]]++] = (uint32_t)row;
  keep_rows(data, order, data->rows, spare);
}

/* Moves each block's inputs up to the end of the block before. */
static void narrow_blocks(nn_fast_data *data, size_t *counts, nn_arena *arena) {
  const packed inputs = inputs_of(data);
  data->narrow_blocks = nn_arena_take(arena, data->block_count, sizeof *data->narrow_blocks);
  uint32_t *lists = nn_arena_take(arena, 2 * data->block_count * inputs.columns, sizeof *lists);
  double *to = inputs.values;
  for (size_t b = 0; b < data->block_count && !arena->failed; b++, lists += 2 * inputs.columns) {
    const size_t first = nn_first_strip(data, b), end = nn_first_strip(data, b + 1);
    nn_narrow_block *block = &data->narrow_blocks[b];
    *block = (nn_narrow_block){.values = to, .inputs = lists, .columns = lists + inputs.columns};
    count_present(inputs, first, end, memset(counts, 0, inputs.columns * sizeof *counts));
    for (size_t j = 0; j < inputs.columns; j++) {
      block->columns[j] = counts[j] ? (uint32_t)block->count : NN_ABSENT;
      if (counts[j]) block->inputs[block->count++] = (uint32_t)j;
    }
    for (size_t strip = first; strip < end; strip++) {
      for (size_t j = 0; j < block->count; j++, to += NN_STRIP)
        memmove(to, cell(inputs, strip * NN_STRIP, block->inputs[j]), NN_STRIP * sizeof *to);
    }
  }
}

void nn_drop_absent_inputs(nn_fast_data *data, nn_arena *arena) {
  const nn_layout *layout = data->problem->layout;
  const packed inputs = inputs_of(data);
  nn_arena spare = {0};
  size_t *counts = nn_arena_take(&spare, inputs.columns, sizeof *counts);
  rarity *rare = nn_arena_take(&spare, inputs.columns, sizeof *rare);
  if (!spare.failed) {
    count_present(inputs, 0, data->strips, counts);
    for (size_t j = 0; j < inputs.columns; j++) rare[j] = (rarity){counts[j], j};
    qsort(rare, inputs.columns, sizeof *rare, rarest_first);
    /* An input is absent at least from the rows that have neither it nor a rarer one. */
    double left = 1, absent = 0;
    size_t rare_count = 0;
    for (; left * (double)data->block_count > 1; absent += left) {
      left *= 1 - (double)rare[rare_count++].count / (double)(data->strips * NN_STRIP);
    }
    if (absent * (double)layout->sizes[1] > 0.05 * (double)nn_row_work(layout)) {
      sort_rows(data, rare, rare_count, &spare);
      narrow_blocks(data, counts, arena);
    }
  }
  finish(spare, arena);
}

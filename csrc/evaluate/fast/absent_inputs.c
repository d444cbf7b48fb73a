/* Leaves out of each block the inputs that are 0 throughout it. */
#include "thinning.h"

#include <stdlib.h>

#include "../../support/vectorised.h"
#include "packed_rows.h"

/* The share of a row's work that repays moving the rows, and the weights on each step. */
static const double LEAST_SAVING = 0.05;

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
    if (absent * (double)layout->sizes[1] > LEAST_SAVING * (double)nn_row_work(layout)) {
      sort_rows(data, rare, rare_count, &spare);
      narrow_blocks(data, counts, arena);
    }
  }
  finish(spare, arena);
}

/* Lays the data out in strips, and divides it into tiles and blocks. */
#include "strips.h"

#include "../../model/problem.h"
#include "../../support/table.h"
#include "thinning.h"

enum {
  MOST_PACKED_VALUES = 1 << 22, /* beyond this, a copy of the inputs costs more than it saves */
  /* A tile is as long as the second-level cache allows, since each ends in sums across lanes. */
  TILE_VALUES = 1 << 15,
  LEAST_TILE_STRIPS = 4,
  MOST_BLOCKS = 64,
  MOST_BLOCK_SUMS = 1 << 22,
  /* A block must be worth adding to the others, and handing to another thread. */
  LEAST_BLOCK_STRIPS = 7,
  LEAST_BLOCK_WORK_A_WEIGHT = 256,
  LEAST_BLOCK_WORK = 150000,
  LEAST_HALVED_WORK = 100000
};

/* A short last strip is padded with its last row, which raises no doubt that no real row does. */
static void gather_strip(nn_table table, size_t rows, size_t columns, size_t strip, double *to) {
  size_t real = nn_min_size(NN_STRIP, rows - strip * NN_STRIP);
  nn_table_copy(table, strip * NN_STRIP, real, columns, to, NN_STRIP);
  for (size_t row = real; row < NN_STRIP; row++) {
    for (size_t j = 0; j < columns; j++) to[j * NN_STRIP + row] = to[j * NN_STRIP + real - 1];
  }
}

void nn_gather_inputs(const nn_problem *problem, size_t first_strip, size_t strips, double *to) {
  size_t columns = problem->layout->sizes[0];
  for (size_t strip = 0; strip < strips; strip++, to += nn_strip_size(columns)) {
    for (size_t row = 0; row < NN_STRIP; row++) to[row] = 1;
    gather_strip(problem->inputs, problem->rows, columns, first_strip + strip, to + NN_STRIP);
  }
}

/* Writes the inputs that are not 0 to `entries`, and where each strip's end to `ends`, unless those
 * are NULL. Counts them, but gives up soon after `most`, or for lack of memory. */
static size_t list_entries(const nn_problem *problem, nn_entry *entries, const nn_entry **ends,
                           size_t most, nn_arena *arena) {
  const size_t size = nn_strip_size(problem->layout->sizes[0]);
  double *values = nn_arena_matrix(arena, size, 1);
  size_t count = values ? 0 : SIZE_MAX;
  for (size_t strip = 0; strip * NN_STRIP < problem->rows && count <= most; strip++) {
    nn_gather_inputs(problem, strip, 1, values);
    for (size_t i = 0; i < size; i++) {
      if (entries && values[i] != 0)
        entries[count] = (nn_entry){values[i], (uint32_t)(i / NN_STRIP), i % NN_STRIP};
      count += values[i] != 0;
    }
    if (entries) ends[strip] = entries + count;
  }
  return count;
}

size_t nn_count_sparse_inputs(const nn_problem *problem, nn_arena *arena) {
  /* Measured cycles: for a row of the dense products, its transposition, and one entry. */
  const double units = (double)problem->layout->sizes[1];
  const double dense_row = (double)problem->layout->sizes[0] * (units + 2) / 8,
               sparse_row = 3 * units, entry = 6 + units / 2;
  if (dense_row < sparse_row + 2 * entry) return 0;
  const size_t rows = nn_divide_up(problem->rows, NN_STRIP) * NN_STRIP;
  const size_t most = (size_t)((double)rows * (dense_row - sparse_row) / entry);
  const size_t count = list_entries(problem, NULL, NULL, most, arena);
  return count > most ? 0 : count;
}

static void pack_if_sparse(nn_fast_data *data, nn_arena *arena) {
  const size_t count = nn_count_sparse_inputs(data->problem, arena);
  if (count == 0) return;
  nn_entry *entries = nn_arena_take(arena, count, sizeof *entries);
  data->entries = nn_arena_take(arena, data->strips + 1, sizeof *data->entries);
  if (!data->entries) return;
  data->entries[0] = entries;
  list_entries(data->problem, entries, data->entries + 1, count, arena);
}

static void pack_targets(const nn_fast_data *data, size_t columns) {
  const nn_problem *problem = data->problem;
  for (size_t strip = 0; strip < data->strips; strip++) {
    double *to = data->targets + strip * nn_strip_size(columns);
    gather_strip(problem->targets, problem->rows, columns, strip, to + NN_STRIP);
    for (size_t row = 0, at = strip * NN_STRIP; row < NN_STRIP; row++, at++) {
      to[row] = at < problem->rows ? nn_case_weight(problem, at) : 0;
    }
  }
}

static size_t count_tile_strips(const nn_fast_data *data) {
  const nn_layout *layout = data->problem->layout;
  const size_t columns = (data->entries ? 0 : layout->sizes[0]) + 3 * layout->unit_count;
  size_t strips = nn_max_size(LEAST_TILE_STRIPS, TILE_VALUES / nn_strip_size(columns));
  return nn_min_size(nn_min_size(strips, NN_MOST_TILE_STRIPS), data->strips);
}

static size_t count_blocks(const nn_fast_data *data) {
  const nn_layout *layout = data->problem->layout;
  const size_t strips = data->strips;
  size_t strip_work = NN_STRIP * nn_row_work(layout);
  if (data->entries) {
    const size_t entries = (size_t)(data->entries[strips] - data->entries[0]) / strips;
    strip_work -= (NN_STRIP * (layout->sizes[0] + 1) - entries) * layout->sizes[1];
  }
  const size_t least_work =
      nn_max_size(LEAST_BLOCK_WORK, LEAST_BLOCK_WORK_A_WEIGHT * layout->weight_count);
  const size_t least_strips = nn_max_size(LEAST_BLOCK_STRIPS, least_work / strip_work);
  size_t most = nn_min_size(MOST_BLOCKS, MOST_BLOCK_SUMS / layout->weight_count), count = 1;
  while (2 * count <= most && 2 * count * least_strips <= strips) count *= 2;
  /* Two tiles cost little more as two blocks. Without a bound, though, blocks decide the bytes. */
  const bool can_halve = data->bounded && strips > NN_MOST_TILE_STRIPS && most > 1 &&
                         strips * strip_work >= LEAST_HALVED_WORK;
  return count == 1 && can_halve ? 2 : count;
}

void nn_fast_data_init(nn_fast_data *data, const nn_problem *problem, const nn_kernel *kernel,
                       bool bounded, nn_arena *arena) {
  const nn_layout *layout = problem->layout;
  size_t strips = nn_divide_up(problem->rows, NN_STRIP), rows = strips * NN_STRIP;
  size_t inputs = layout->sizes[0], outputs = layout->sizes[layout->layer_count];
  *data = (nn_fast_data){.problem = problem,
                         .kernel = kernel,
                         .bounded = bounded,
                         .rows = problem->rows,
                         .most_copies = 1,
                         .strips = strips,
                         .targets = nn_arena_matrix(arena, rows, outputs + 1),
                         .largest_inputs = nn_arena_matrix(arena, inputs + 1, 1)};
  pack_if_sparse(data, arena);
  if (!data->entries && rows <= MOST_PACKED_VALUES / (inputs + 1)) {
    data->inputs = nn_arena_matrix(arena, rows, inputs + 1);
  }
  if (arena->failed) return;
  if (data->inputs) nn_gather_inputs(problem, 0, strips, data->inputs);
  pack_targets(data, outputs);
  const bool may_thin = bounded && data->inputs && strips > 1;
  if (may_thin) nn_merge_equal_rows(data, arena);
  data->tile_strips = count_tile_strips(data);
  data->block_count = count_blocks(data);
  if (may_thin && data->block_count > 1) nn_drop_absent_inputs(data, arena);
  data->largest_inputs[0] = 1;
  if (bounded)
    nn_table_find_largest(problem->inputs, problem->rows, inputs, data->largest_inputs + 1);
}

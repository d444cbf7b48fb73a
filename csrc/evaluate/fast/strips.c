/* Lays the data out in strips, and divides it into blocks. */
#include "strips.h"

#include "../../support/table.h"
#include "fast_pass.h"

enum {
  MOST_PACKED_VALUES = 1 << 21, /* beyond this, a copy of the inputs costs more than it saves */
  MOST_BLOCKS = 64,
  MOST_BLOCK_SUMS = 1 << 22,
  /* A block must be worth folding its sums, and handing to another thread. */
  LEAST_BLOCK_STRIPS = 7,
  LEAST_BLOCK_WORK = 150000
};

/* A short last strip is padded with its last row, which cannot raise a doubt that no real row does.
 */
static void gather_strip(nn_table table, size_t rows, size_t columns, size_t strip, double *to) {
  size_t real = nn_min_size(NN_STRIP, rows - strip * NN_STRIP);
  nn_table_copy(table, strip * NN_STRIP, real, columns, to, NN_STRIP);
  for (size_t row = real; row < NN_STRIP; row++) {
    for (size_t j = 0; j < columns; j++) to[j * NN_STRIP + row] = to[j * NN_STRIP + real - 1];
  }
}

void nn_gather_inputs(const nn_problem *problem, size_t first_strip, size_t strips, double *to) {
  size_t columns = problem->layout->sizes[0];
  for (size_t strip = 0; strip < strips; strip++, to += (columns + 1) * NN_STRIP) {
    for (size_t row = 0; row < NN_STRIP; row++) to[row] = 1;
    gather_strip(problem->inputs, problem->rows, columns, first_strip + strip, to + NN_STRIP);
  }
}

static void pack_targets(const nn_fast_data *data, size_t columns) {
  const nn_problem *problem = data->problem;
  for (size_t strip = 0; strip < data->strips; strip++) {
    double *to = data->targets + strip * (columns + 1) * NN_STRIP;
    gather_strip(problem->targets, problem->rows, columns, strip, to);
    for (size_t row = 0; row < NN_STRIP; row++) {
      size_t at = strip * NN_STRIP + row;
      to[columns * NN_STRIP + row] = at >= problem->rows     ? 0
                                     : problem->case_weights ? problem->case_weights[at]
                                                             : 1;
    }
  }
}

static size_t count_blocks(const nn_layout *layout, size_t strips) {
  size_t least_strips =
      nn_max_size(LEAST_BLOCK_STRIPS, LEAST_BLOCK_WORK / NN_STRIP / nn_row_work(layout));
  size_t most = nn_min_size(MOST_BLOCKS, MOST_BLOCK_SUMS / layout->weight_count), count = 1;
  while (2 * count <= most && 2 * count * least_strips <= strips) count *= 2;
  return count;
}

void nn_fast_data_init(nn_fast_data *data, const nn_problem *problem, const nn_kernel *kernel,
                       bool bounded, nn_arena *arena) {
  const nn_layout *layout = problem->layout;
  size_t strips = nn_divide_up(problem->rows, NN_STRIP), rows = strips * NN_STRIP;
  size_t inputs = layout->sizes[0], outputs = layout->sizes[layout->layer_count];
  *data = (nn_fast_data){.problem = problem,
                         .kernel = kernel,
                         .bounded = bounded,
                         .strips = strips,
                         .block_count = count_blocks(layout, strips),
                         .targets = nn_arena_matrix(arena, rows, outputs + 1),
                         .largest_inputs = nn_arena_matrix(arena, inputs + 1, 1)};
  if (rows <= MOST_PACKED_VALUES / (inputs + 1))
    data->inputs = nn_arena_matrix(arena, rows, inputs + 1);
  if (arena->failed) return;
  if (data->inputs) nn_gather_inputs(problem, 0, strips, data->inputs);
  pack_targets(data, outputs);
  data->largest_inputs[0] = 1;
  if (bounded)
    nn_table_find_largest(problem->inputs, problem->rows, inputs, data->largest_inputs + 1);
}

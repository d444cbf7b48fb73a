/* The fused vector evaluation. It rounds differently from neuralnet, and can say by how much. */
#ifndef NN_FAST_PASS_H
#define NN_FAST_PASS_H

#include "../../model/layout.h"
#include "../../support/pool.h"
#include "../../support/sharing.h"
#include "../simd/kernel.h"

/* A block's rows without the inputs that are 0 in all of them. The bias is the first input. */
typedef struct {
  const double *values;
  size_t count;
  uint32_t *inputs;  /* of each column */
  uint32_t *columns; /* of each input, or NN_ABSENT */
} nn_narrow_block;

/* The data as the pass reads it, shared by all runs. Rows fall into blocks that are summed apart
 * and then in order. The blocks depend on the data alone, so no number of threads changes a
 * result. */
typedef struct {
  const nn_problem *problem;
  const nn_kernel *kernel;
  bool bounded;
  size_t rows, strips, tile_strips, block_count;
  double most_copies; /* that one of those rows stands for */
  /* One of these, or neither for data so large that each tile is gathered when it is needed. */
  double *inputs;
  const nn_entry **entries;       /* where each strip's start */
  nn_narrow_block *narrow_blocks; /* NULL, or how `inputs` are laid out */
  double *targets;
  double *largest_inputs; /* the bias first */
} nn_fast_data;

static inline size_t nn_first_strip(const nn_fast_data *data, size_t block) {
  return block * data->strips / data->block_count;
}

/* Of the first layer's transposed weights, if the inputs are sparse. */
static inline size_t nn_transposed_size(const nn_fast_data *data) {
  const size_t *sizes = data->problem->layout->sizes;
  return data->entries ? (sizes[0] + 1) * nn_padded(sizes[1]) : 0;
}

void nn_fast_data_init(nn_fast_data *data, const nn_problem *problem, const nn_kernel *kernel,
                       bool bounded, nn_arena *arena);

/* One thread's memory. */
typedef struct {
  nn_tile_layer *layers, *kept_part;
  double *gathered_inputs, *transposed_strip, *row_doubts, *unit_lanes;
  /* For a narrow block, whose first layer has fewer inputs. */
  nn_fast_layer *narrow_layers;
  double *narrow_weights;
  nn_weight_place *narrow_watched;
} nn_fast_scratch;

typedef struct {
  const nn_fast_data *data;
  nn_fast_plan plan;
  nn_tile_totals *blocks; /* after a pass, the first holds the sum of all */
  nn_fast_scratch *scratch;
  size_t scratch_count;
  nn_pool *pool;
  nn_sharing sharing;
  bool backwards;

  /* For the bound. */
  double *scaled_weights;
  double *bound; /* for each weight */
  nn_weight_place *near;
  /* NULL, or every row of the last pass by rows, so that any weight can still get its own bound. */
  nn_tile_layer *kept;
  double *unit_scratch; /* two numbers for each unit */
} nn_fast_pass;

void nn_fast_init(nn_fast_pass *pass, const nn_fast_data *data, nn_arena *arena);
/* For one more thread. */
void nn_fast_add_scratch(nn_fast_pass *pass, nn_arena *arena);
/* Shares the rows of every pass among threads, until nn_fast_stop_threads. */
void nn_fast_start_threads(nn_fast_pass *pass, size_t threads, nn_cancel_token *token,
                           nn_arena *arena);
void nn_fast_stop_threads(nn_fast_pass *pass);
void nn_fast_set_weights(nn_fast_pass *pass, const double *weights);
/* Returns the totals, or NULL if stopped. */
const nn_tile_totals *nn_fast_evaluate(nn_fast_pass *pass, nn_pacer *pacer);
/* Likewise, without the gradient. For a pass that has no bound. */
const nn_tile_totals *nn_fast_evaluate_error(nn_fast_pass *pass, nn_pacer *pacer);
/* Likewise, for any of the things that a pass can find. */
const nn_tile_totals *nn_fast_find(nn_fast_pass *pass, unsigned wants, nn_pacer *pacer);

#endif

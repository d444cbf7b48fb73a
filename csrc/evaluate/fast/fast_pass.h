/* The fused vector evaluation. It rounds differently from neuralnet, and can say by how much. */
#ifndef NN_FAST_PASS_H
#define NN_FAST_PASS_H

#include "../../model/layout.h"
#include "../../support/pool.h"
#include "../simd/kernel.h"

/* The data as the pass reads it, shared by all runs. Rows fall into blocks that are summed apart
 * and then in order. The blocks depend on the shapes alone, so no number of threads changes a
 * result. */
typedef struct {
  const nn_problem *problem;
  const nn_kernel *kernel;
  bool bounded;
  size_t strips, block_count;
  double *inputs; /* NULL for data so large that each tile is gathered when it is needed */
  double *targets;
  double *largest_inputs; /* the bias first */
} nn_fast_data;

void nn_fast_data_init(nn_fast_data *data, const nn_problem *problem, const nn_kernel *kernel,
                       bool bounded, nn_arena *arena);

/* One thread's memory. */
typedef struct {
  nn_tile tile;
  double *gathered_inputs;
} nn_fast_scratch;

typedef struct {
  const nn_fast_data *data;
  nn_fast_plan plan;
  nn_tile_totals *blocks; /* after a pass, the first holds the sum of all */
  nn_fast_scratch *scratch;
  size_t scratch_count;
  nn_pool *pool;
  bool backwards;

  double *bound;       /* for each weight */
  uint8_t *watch_left; /* the run's */
} nn_fast_pass;

void nn_fast_init(nn_fast_pass *pass, const nn_fast_data *data, nn_arena *arena);
/* Shares the rows of every pass among threads, until nn_fast_stop_threads. */
void nn_fast_start_threads(nn_fast_pass *pass, size_t threads, nn_cancel_token *token,
                           nn_arena *arena);
void nn_fast_stop_threads(nn_fast_pass *pass);
void nn_fast_set_weights(nn_fast_pass *pass, const double *weights);
/* Returns the totals, or NULL if stopped. */
const nn_tile_totals *nn_fast_evaluate(nn_fast_pass *pass, nn_pacer *pacer);
/* Likewise, without the gradient. For a pass that has no bound. */
const nn_tile_totals *nn_fast_evaluate_error(nn_fast_pass *pass, nn_pacer *pacer);

/* bound.c */
typedef enum {
  NN_UNBOUNDED, /* no bound holds; or the pass was stopped */
  NN_SIGNS_IN_DOUBT,
  NN_SIGNS_CERTAIN /* each free weight's bound is 0, or less than its |gradient| */
} nn_certainty;

/* False where a library built with fast-math has told the processor to flush subnormals. */
bool nn_bound_applies(void);
/* Turns to another run, whose count of passes left for each watched weight it borrows. */
void nn_fast_watch(nn_fast_pass *pass, uint8_t *watch_left);
/* Evaluates, and fills `pass->bound`. */
nn_certainty nn_fast_evaluate_bounded(nn_fast_pass *pass, const double *weights, nn_pacer *pacer);

#endif

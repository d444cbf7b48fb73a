/* Takes the tiles through the kernel, block by block, and adds up the blocks. */
#include "fast_pass.h"

#include "strips.h"

enum { CACHED_VALUES = 1 << 15 }; /* inputs beyond this many are worth prefetching */

static void add_scratch(nn_fast_pass *pass, nn_arena *arena) {
  const nn_fast_data *data = pass->data;
  const nn_layout *layout = data->problem->layout;
  size_t strips = nn_min_size(NN_TILE_STRIPS, data->strips), rows = strips * NN_STRIP;
  nn_fast_scratch scratch = {
      .tile = {.plan = &pass->plan,
               .layers = nn_arena_take(arena, layout->layer_count, sizeof(nn_tile_layer)),
               .scratch = nn_arena_matrix(arena, NN_STRIP, layout->widest),
               .lanes = nn_arena_matrix(arena, NN_SUM_LANES, layout->weight_count),
               .unit_lanes = nn_arena_matrix(arena, NN_SUM_LANES, layout->unit_count)},
      .gathered_inputs = data->inputs ? NULL : nn_arena_matrix(arena, rows, layout->sizes[0] + 1)};
  for (size_t l = 0; l < layout->layer_count && !arena->failed; l++) {
    nn_tile_layer *layer = &scratch.tile.layers[l];
    size_t units = layout->sizes[l + 1];
    layer->deltas = nn_arena_matrix(arena, rows, units);
    if (data->bounded) layer->doubts = nn_arena_matrix(arena, rows, units);
    layer->values = nn_arena_matrix(arena, rows, units + 1);
    for (size_t row = 0; row < rows && layer->values; row++) {
      layer->values[row / NN_STRIP * (units + 1) * NN_STRIP + row % NN_STRIP] = 1;
    }
  }
  if (!arena->failed) pass->scratch[pass->scratch_count++] = scratch;
}

static nn_head head_of(const nn_problem *problem) {
  if (problem->loss.kind == NN_SSE) return NN_SQUARED_ERROR;
  return problem->output.kind == NN_SOFTMAX ? NN_SOFTMAX_CROSS_ENTROPY : NN_LOGISTIC_CROSS_ENTROPY;
}

static void plan_layers(nn_fast_pass *pass, nn_arena *arena) {
  const nn_problem *problem = pass->data->problem;
  const nn_layout *layout = problem->layout;
  for (size_t l = 0; l < layout->layer_count; l++) {
    pass->plan.layers[l] = (nn_fast_layer){
        .inputs = layout->sizes[l] + 1,
        .units = layout->sizes[l + 1],
        .first_weight = layout->first_weight[l],
        .first_unit = layout->first_unit[l],
        .kind = l + 1 < layout->layer_count ? problem->hidden.kind : problem->output.kind,
        .rounding = nn_arena_matrix(arena, layout->sizes[l + 1], 1),
        .reach = nn_arena_matrix(arena, layout->sizes[l + 1], 1)};
  }
  if (!pass->plan.bounded && pass->plan.head == NN_LOGISTIC_CROSS_ENTROPY) {
    pass->plan.layers[layout->layer_count - 1].kind = NN_LINEAR; /* the head starts from the sums */
  }
}

void nn_fast_init(nn_fast_pass *pass, const nn_fast_data *data, nn_arena *arena) {
  const nn_layout *layout = data->problem->layout;
  size_t bounded_weights = data->bounded ? layout->weight_count : 0;
  *pass = (nn_fast_pass){
      .data = data,
      .plan = {.layer_count = layout->layer_count,
               .layers = nn_arena_take(arena, layout->layer_count, sizeof(nn_fast_layer)),
               .head = head_of(data->problem),
               .bounded = data->bounded,
               .watched = nn_arena_take(arena, bounded_weights, sizeof(nn_watched))},
      .blocks = nn_arena_take(arena, data->block_count, sizeof(nn_tile_totals)),
      .scratch = nn_arena_take(arena, data->block_count, sizeof(nn_fast_scratch)),
      .bound = nn_arena_matrix(arena, bounded_weights, 1)};
  if (arena->failed) return;
  plan_layers(pass, arena);
  for (size_t b = 0; b < data->block_count; b++) {
    pass->blocks[b].gradient = nn_arena_matrix(arena, layout->weight_count, 1);
    pass->blocks[b].unit_bounds = nn_arena_matrix(arena, layout->unit_count, 1);
    pass->blocks[b].watched_bounds = nn_arena_matrix(arena, bounded_weights, 1);
  }
  add_scratch(pass, arena);
}

static size_t watched_count(const nn_fast_plan *plan) {
  const nn_fast_layer *last = &plan->layers[plan->layer_count - 1];
  return last->first_watched + last->watched_count;
}

static void evaluate_block(void *context, size_t block, size_t thread, nn_pacer *pacer) {
  nn_fast_pass *pass = context;
  const nn_fast_data *data = pass->data;
  const nn_layout *layout = data->problem->layout;
  const size_t input_step = (layout->sizes[0] + 1) * NN_STRIP;
  const size_t target_step = (layout->sizes[layout->layer_count] + 1) * NN_STRIP;
  const size_t first = block * data->strips / data->block_count;
  const size_t end = (block + 1) * data->strips / data->block_count;
  const bool prefetches = data->inputs && data->strips * input_step > CACHED_VALUES;

  nn_tile_totals totals = pass->blocks[block];
  totals.error = totals.worst_miss = totals.worst_drift = 0;
  nn_tile tile = pass->scratch[thread].tile;
  tile.totals = &totals;
  if (data->bounded) {
    memset(totals.watched_bounds, 0, watched_count(&pass->plan) * sizeof(double));
    memset(tile.unit_lanes, 0, layout->unit_count * NN_SUM_LANES * sizeof(double));
  }
  for (size_t strip = first; strip < end; strip += tile.strips) {
    size_t left = end - strip;
    tile.strips =
        left == NN_TILE_STRIPS + 1 ? NN_TILE_STRIPS - 1 : nn_min_size(NN_TILE_STRIPS, left);
    tile.is_first = strip == first;
    tile.targets = data->targets + strip * target_step;
    if (data->inputs) {
      tile.inputs = data->inputs + strip * input_step;
    } else {
      nn_gather_inputs(data->problem, strip, tile.strips, pass->scratch[thread].gathered_inputs);
      tile.inputs = pass->scratch[thread].gathered_inputs;
    }
    bool has_next = prefetches && strip + 2 * tile.strips <= data->strips;
    tile.next_inputs = has_next ? tile.inputs + tile.strips * input_step : NULL;
    data->kernel->tile(&tile);
    if (!nn_pace(pacer, tile.strips * NN_STRIP * nn_row_work(layout))) return;
  }
  if (!pass->plan.error_only) data->kernel->fold(tile.lanes, layout->weight_count, totals.gradient);
  if (data->bounded) data->kernel->fold(tile.unit_lanes, layout->unit_count, totals.unit_bounds);
  pass->blocks[block] = totals;
}

static void add_block(const nn_fast_pass *pass, const nn_tile_totals *block) {
  const nn_layout *layout = pass->data->problem->layout;
  nn_tile_totals *sum = pass->blocks;
  if (!pass->plan.error_only)
    pass->data->kernel->add(block->gradient, sum->gradient, layout->weight_count);
  if (pass->data->bounded) {
    pass->data->kernel->add(block->unit_bounds, sum->unit_bounds, layout->unit_count);
    pass->data->kernel->add(block->watched_bounds, sum->watched_bounds, watched_count(&pass->plan));
  }
  sum->error += block->error;
  sum->worst_miss = nn_max(sum->worst_miss, block->worst_miss);
  sum->worst_drift = nn_max(sum->worst_drift, block->worst_drift);
}

void nn_fast_set_weights(nn_fast_pass *pass, const double *weights) {
  for (size_t l = 0; l < pass->plan.layer_count; l++) {
    pass->plan.layers[l].weights = weights + pass->plan.layers[l].first_weight;
  }
}

const nn_tile_totals *nn_fast_evaluate(nn_fast_pass *pass, nn_pacer *pacer) {
  size_t count = pass->data->block_count;
  if (pass->pool) {
    nn_pool_round(pass->pool, pacer);
  } else {
    /* Each pass starts where the last one ended, on the rows still in cache. */
    pass->backwards = !pass->backwards;
    for (size_t b = 0; b < count; b++)
      evaluate_block(pass, pass->backwards ? count - 1 - b : b, 0, pacer);
  }
  if (!nn_pace(pacer, 0)) return NULL;
  for (size_t b = 1; b < count; b++) add_block(pass, &pass->blocks[b]);
  return pass->blocks;
}

const nn_tile_totals *nn_fast_evaluate_error(nn_fast_pass *pass, nn_pacer *pacer) {
  pass->plan.error_only = true;
  const nn_tile_totals *totals = nn_fast_evaluate(pass, pacer);
  pass->plan.error_only = false;
  return totals;
}

void nn_fast_start_threads(nn_fast_pass *pass, size_t threads, nn_cancel_token *token,
                           nn_arena *arena) {
  threads = nn_min_size(threads, pass->data->block_count);
  while (pass->scratch_count < threads && !arena->failed) add_scratch(pass, arena);
  threads = nn_min_size(threads, pass->scratch_count);
  if (threads < 2) return;
  pass->pool = nn_pool_start(threads, pass->data->block_count, evaluate_block, pass, token);
}

void nn_fast_stop_threads(nn_fast_pass *pass) {
  nn_pool_stop(pass->pool);
  pass->pool = NULL;
}

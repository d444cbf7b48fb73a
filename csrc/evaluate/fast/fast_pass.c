/* Takes the tiles through the kernel, block by block, and adds up the blocks. */
#include "fast_pass.h"

#include "../../model/problem.h"
#include "strips.h"

enum {
  CACHED_VALUES = 1 << 15, /* inputs beyond this many are worth prefetching */
  /* With this many weights to a unit, keeping every row's outputs costs little beside finding them.
   */
  LEAST_KEPT_WIDTH = 128,
  MOST_KEPT_OUTPUTS = 1 << 21
};

/* With `keeps_doubts`, the way back leaves each D as it is. */
static nn_tile_layer *new_layers(const nn_fast_data *data, size_t strips, bool keeps_doubts,
                                 nn_arena *arena) {
  const nn_layout *layout = data->problem->layout;
  nn_tile_layer *layers = nn_arena_take(arena, layout->layer_count, sizeof *layers);
  for (size_t l = 0; l < layout->layer_count && !arena->failed; l++) {
    nn_tile_layer *layer = &layers[l];
    const size_t step = nn_strip_size(layout->sizes[l + 1]);
    layer->deltas = nn_arena_matrix(arena, strips, step);
    if (data->bounded) layer->doubts = nn_arena_matrix(arena, strips, step);
    layer->delta_doubts = keeps_doubts ? nn_arena_matrix(arena, strips, step) : layer->doubts;
    layer->values = nn_arena_matrix(arena, strips, step);
    for (size_t row = 0; row < strips * NN_STRIP && layer->values; row++) {
      layer->values[row / NN_STRIP * step + row % NN_STRIP] = 1;
    }
  }
  return layers;
}

static void add_scratch(nn_fast_pass *pass, nn_arena *arena) {
  const nn_fast_data *data = pass->data;
  const nn_layout *layout = data->problem->layout;
  nn_fast_scratch scratch = {.layers = new_layers(data, data->tile_strips, false, arena)};
  if (data->entries) {
    scratch.transposed_strip = nn_arena_matrix(arena, NN_STRIP, nn_padded(layout->sizes[1]));
  } else if (!data->inputs) {
    scratch.gathered_inputs =
        nn_arena_matrix(arena, data->tile_strips, nn_strip_size(layout->sizes[0]));
  }
  if (data->bounded) {
    scratch.kept_part = nn_arena_take(arena, layout->layer_count, sizeof(nn_tile_layer));
    scratch.row_doubts = nn_arena_matrix(arena, data->tile_strips, nn_strip_size(1));
    scratch.unit_lanes = nn_arena_matrix(arena, NN_SUM_LANES, layout->unit_count + NN_SUM_LANES);
  }
  if (!arena->failed) pass->scratch[pass->scratch_count++] = scratch;
}

static void plan_layers(nn_fast_pass *pass) {
  const nn_problem *problem = pass->data->problem;
  const nn_layout *layout = problem->layout;
  for (size_t l = 0; l < layout->layer_count; l++) {
    pass->plan.layers[l] = (nn_fast_layer){
        .inputs = layout->sizes[l] + 1,
        .units = layout->sizes[l + 1],
        .first_weight = layout->first_weight[l],
        .first_unit = layout->first_unit[l],
        .kind = l + 1 < layout->layer_count ? problem->hidden.kind : problem->output.kind};
  }
  if (!pass->data->bounded && pass->plan.head == NN_HEAD_LOGISTIC_CE) {
    pass->plan.layers[layout->layer_count - 1].kind = NN_LINEAR; /* the head starts from the sums */
  }
}

static void make_room_for_bound(nn_fast_pass *pass, nn_arena *arena) {
  const nn_fast_data *data = pass->data;
  const nn_layout *layout = data->problem->layout;
  for (size_t b = 0; b < data->block_count; b++) {
    pass->blocks[b].unit_bounds = nn_arena_matrix(arena, layout->unit_count, 1);
    pass->blocks[b].watched_bounds = nn_arena_matrix(arena, layout->weight_count, 1);
  }
  if (!data->entries && layout->weight_count >= LEAST_KEPT_WIDTH * layout->unit_count &&
      data->problem->rows <= MOST_KEPT_OUTPUTS / layout->unit_count) {
    pass->kept = new_layers(data, data->strips, true, arena);
  }
  pass->bound = nn_arena_matrix(arena, layout->weight_count, 1);
  pass->near = nn_arena_take(arena, layout->weight_count, sizeof *pass->near);
  pass->unit_scratch = nn_arena_matrix(arena, layout->unit_count, 3);
  pass->plan.ones = nn_arena_matrix(arena, layout->widest + 1, 1);
  for (size_t i = 0; pass->plan.ones && i <= layout->widest; i++) pass->plan.ones[i] = 1;
}

/* Of the first layer's transposed weights, if the inputs are sparse. */
static size_t transposed_size(const nn_fast_data *data) {
  const size_t *sizes = data->problem->layout->sizes;
  return data->entries ? (sizes[0] + 1) * nn_padded(sizes[1]) : 0;
}

/* Where the part of the gradient that is not transposed begins. */
static size_t first_dense_weight(const nn_fast_data *data) {
  const size_t *sizes = data->problem->layout->sizes;
  return data->entries ? (sizes[0] + 1) * sizes[1] : 0;
}

void nn_fast_init(nn_fast_pass *pass, const nn_fast_data *data, nn_arena *arena) {
  const nn_layout *layout = data->problem->layout;
  *pass = (nn_fast_pass){
      .data = data,
      .plan = {.layer_count = layout->layer_count,
               .layers = nn_arena_take(arena, layout->layer_count, sizeof(nn_fast_layer)),
               .head = nn_problem_head(data->problem)->kind},
      .blocks = nn_arena_take(arena, data->block_count, sizeof(nn_tile_totals)),
      .scratch = nn_arena_take(arena, data->block_count, sizeof(nn_fast_scratch))};
  if (arena->failed) return;
  plan_layers(pass);
  for (size_t b = 0; b < data->block_count; b++) {
    pass->blocks[b].gradient = nn_arena_matrix(arena, layout->weight_count, 1);
    if (data->entries)
      pass->blocks[b].transposed_gradient = nn_arena_matrix(arena, transposed_size(data), 1);
  }
  if (data->entries)
    pass->plan.transposed_weights = nn_arena_matrix(arena, transposed_size(data), 1);
  if (data->bounded) make_room_for_bound(pass, arena);
  add_scratch(pass, arena);
}

static void clear_totals(const nn_fast_pass *pass, nn_tile_totals *totals, double *unit_lanes) {
  const nn_layout *layout = pass->data->problem->layout;
  const unsigned wants = pass->plan.wants;
  totals->error = totals->worst_miss = totals->worst_drift = 0;
  if (wants & NN_GRADIENT) {
    const size_t first = first_dense_weight(pass->data);
    if (first > 0)
      memset(totals->transposed_gradient, 0, transposed_size(pass->data) * sizeof(double));
    memset(totals->gradient + first, 0, (layout->weight_count - first) * sizeof(double));
  }
  if (wants & NN_UNIT_BOUNDS) {
    memset(totals->unit_bounds, 0, layout->unit_count * sizeof(double));
    memset(unit_lanes, 0, layout->unit_count * NN_SUM_LANES * sizeof(double));
  }
  for (size_t l = 0; wants & NN_WATCHED_BOUNDS && l < layout->layer_count; l++) {
    const nn_fast_layer *layer = &pass->plan.layers[l];
    if (layer->watched_count)
      memset(totals->watched_bounds + layer->first_weight, 0,
             layer->watched_count * sizeof(double));
  }
}

/* Points the tile at the rows from this strip on. */
static void aim_tile(const nn_fast_pass *pass, const nn_fast_scratch *scratch, size_t strip,
                     nn_tile *tile) {
  const nn_fast_data *data = pass->data;
  const nn_layout *layout = data->problem->layout;
  const size_t input_step = nn_strip_size(layout->sizes[0]);
  tile->targets = data->targets + strip * nn_strip_size(layout->sizes[layout->layer_count]);
  if (data->entries) {
    tile->entries = data->entries + strip;
  } else if (data->inputs) {
    tile->inputs = data->inputs + strip * input_step;
    bool prefetches =
        data->strips * input_step > CACHED_VALUES && strip + 2 * tile->strips <= data->strips;
    tile->next_inputs = prefetches ? tile->inputs + tile->strips * input_step : NULL;
  } else {
    nn_gather_inputs(data->problem, strip, tile->strips, scratch->gathered_inputs);
    tile->inputs = scratch->gathered_inputs;
  }
  if (!pass->kept || !(pass->plan.wants & NN_WATCHED_BOUNDS)) return;
  tile->layers = scratch->kept_part;
  for (size_t l = 0; l < layout->layer_count; l++) {
    const nn_tile_layer *whole = &pass->kept[l];
    const size_t at = strip * nn_strip_size(layout->sizes[l + 1]);
    tile->layers[l] = (nn_tile_layer){.values = whole->values + at,
                                      .deltas = whole->deltas + at,
                                      .doubts = whole->doubts + at,
                                      .delta_doubts = whole->delta_doubts + at};
  }
}

static void evaluate_block(void *context, size_t block, size_t thread, nn_pacer *pacer) {
  nn_fast_pass *pass = context;
  const nn_fast_data *data = pass->data;
  const nn_layout *layout = data->problem->layout;
  const nn_fast_scratch *scratch = &pass->scratch[thread];
  const size_t first = block * data->strips / data->block_count;
  const size_t end = (block + 1) * data->strips / data->block_count;

  nn_tile_totals totals = pass->blocks[block];
  clear_totals(pass, &totals, scratch->unit_lanes);
  nn_tile tile = {.plan = &pass->plan,
                  .layers = scratch->layers,
                  .totals = &totals,
                  .transposed_strip = scratch->transposed_strip,
                  .row_doubts = scratch->row_doubts,
                  .unit_lanes = scratch->unit_lanes};
  const bool needs_no_scratch = pass->plan.wants == NN_WATCHED_BOUNDS && data->inputs;
  for (size_t strip = first; strip < end; strip += tile.strips) {
    tile.strips =
        nn_next_share(end - strip, needs_no_scratch ? NN_MOST_TILE_STRIPS : data->tile_strips);
    aim_tile(pass, scratch, strip, &tile);
    data->kernel->tile(&tile);
    if (!nn_pace(pacer, tile.strips * NN_STRIP * nn_row_work(layout))) return;
  }
  if (pass->plan.wants & NN_UNIT_BOUNDS)
    data->kernel->fold(tile.unit_lanes, layout->unit_count, totals.unit_bounds);
  pass->blocks[block] = totals;
}

static void add_block(const nn_fast_pass *pass, const nn_tile_totals *block) {
  const nn_layout *layout = pass->data->problem->layout;
  const nn_kernel *kernel = pass->data->kernel;
  const unsigned wants = pass->plan.wants;
  nn_tile_totals *sum = pass->blocks;
  sum->error += block->error;
  sum->worst_miss = nn_max(sum->worst_miss, block->worst_miss);
  sum->worst_drift = nn_max(sum->worst_drift, block->worst_drift);
  if (wants & NN_GRADIENT) {
    const size_t first = first_dense_weight(pass->data);
    if (first > 0)
      kernel->add(block->transposed_gradient, sum->transposed_gradient,
                  transposed_size(pass->data));
    kernel->add(block->gradient + first, sum->gradient + first, layout->weight_count - first);
  }
  if (wants & NN_UNIT_BOUNDS) kernel->add(block->unit_bounds, sum->unit_bounds, layout->unit_count);
  for (size_t l = 0; wants & NN_WATCHED_BOUNDS && l < layout->layer_count; l++) {
    const size_t at = pass->plan.layers[l].first_weight;
    kernel->add(block->watched_bounds + at, sum->watched_bounds + at,
                pass->plan.layers[l].watched_count);
  }
}

void nn_fast_set_weights(nn_fast_pass *pass, const double *weights) {
  for (size_t l = 0; l < pass->plan.layer_count; l++) {
    pass->plan.layers[l].weights = weights + pass->plan.layers[l].first_weight;
  }
}

const nn_tile_totals *nn_fast_find(nn_fast_pass *pass, unsigned wants, nn_pacer *pacer) {
  const size_t count = pass->data->block_count;
  const nn_fast_layer *first = pass->plan.layers;
  const size_t width = nn_padded(first->units);
  pass->plan.wants = wants;
  if (pass->data->entries)
    nn_transpose(first->weights, first->inputs, first->units, first->inputs,
                 pass->plan.transposed_weights, width);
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
  if (pass->data->entries && wants & NN_GRADIENT) {
    nn_transpose(pass->blocks->transposed_gradient, width, first->inputs, first->units,
                 pass->blocks->gradient, first->inputs);
  }
  return pass->blocks;
}

const nn_tile_totals *nn_fast_evaluate(nn_fast_pass *pass, nn_pacer *pacer) {
  return nn_fast_find(pass, NN_ERROR | NN_GRADIENT, pacer);
}

const nn_tile_totals *nn_fast_evaluate_error(nn_fast_pass *pass, nn_pacer *pacer) {
  return nn_fast_find(pass, NN_ERROR, pacer);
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

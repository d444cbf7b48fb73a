/* Takes the tiles through the kernel, block by block, and adds up the blocks. */
#include "fast_pass.h"

#include "strips.h"

/* Where the part of the gradient that is not transposed begins. */
static size_t first_dense_weight(const nn_fast_data *data) {
  const size_t *sizes = data->problem->layout->sizes;
  return data->entries ? (sizes[0] + 1) * sizes[1] : 0;
}

static void clear_totals(const nn_fast_pass *pass, nn_tile_totals *totals, double *unit_lanes) {
  const nn_layout *layout = pass->data->problem->layout;
  const unsigned wants = pass->plan.wants;
  totals->error = totals->worst_miss = totals->summed_misses = totals->worst_drift = 0;
  if (wants & NN_GRADIENT) {
    const size_t first = first_dense_weight(pass->data);
    if (first > 0)
      memset(totals->transposed_gradient, 0, nn_transposed_size(pass->data) * sizeof(double));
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

/* The plan of a network that has only the block's inputs. */
static nn_fast_plan narrow_plan(nn_fast_plan plan, const nn_narrow_block *block,
                                const nn_fast_scratch *scratch) {
  const nn_fast_layer *whole = plan.layers;
  plan.layers = memcpy(scratch->narrow_layers, whole, plan.layer_count * sizeof *whole);
  double *weight = scratch->narrow_weights;
  for (size_t j = 0; j < whole->units; j++) {
    const double *of_unit = whole->forward_weights + j * whole->inputs;
    for (size_t i = 0; i < block->count; i++) *weight++ = of_unit[block->inputs[i]];
  }
  for (size_t i = 0; i < whole->watched_count; i++) {
    const nn_weight_place place = whole->watched[i];
    scratch->narrow_watched[i] = (nn_weight_place){block->columns[place.input], place.unit};
  }
  plan.layers->inputs = block->count;
  plan.layers->forward_weights = scratch->narrow_weights;
  plan.layers->watched = scratch->narrow_watched;
  return plan;
}

/* Takes that network's gradient to the whole one's. */
static void widen_gradient(const nn_fast_layer *whole, const nn_narrow_block *block, double *room,
                           double *gradient) {
  const double *narrow = memcpy(room, gradient, block->count * whole->units * sizeof *room);
  memset(gradient, 0, block->count * whole->units * sizeof *room);
  for (size_t j = 0; j < whole->units; j++, gradient += whole->inputs) {
    for (size_t i = 0; i < block->count; i++) gradient[block->inputs[i]] = *narrow++;
  }
}

/* Points the tile at the rows from this strip on. */
static void aim_tile(const nn_fast_pass *pass, const nn_fast_scratch *scratch, size_t block,
                     size_t strip, nn_tile *tile) {
  const nn_fast_data *data = pass->data;
  const nn_layout *layout = data->problem->layout;
  const size_t input_step = nn_strip_size(layout->sizes[0]);
  tile->targets = data->targets + strip * nn_strip_size(layout->sizes[layout->layer_count]);
  if (data->entries) {
    tile->entries = data->entries + strip;
  } else if (data->narrow_blocks) {
    const nn_narrow_block *narrow = &data->narrow_blocks[block];
    tile->inputs =
        narrow->values + (strip - nn_first_strip(data, block)) * narrow->count * NN_STRIP;
  } else if (data->inputs) {
    tile->inputs = data->inputs + strip * input_step;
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
                                      .spare = scratch->layers[l].spare,
                                      .doubts = whole->doubts + at,
                                      .delta_doubts = whole->delta_doubts + at};
  }
}

static void evaluate_block(void *context, size_t block, size_t thread, nn_pacer *pacer) {
  nn_fast_pass *pass = context;
  const nn_fast_data *data = pass->data;
  const nn_layout *layout = data->problem->layout;
  const nn_fast_scratch *scratch = &pass->scratch[thread];
  const size_t first = nn_first_strip(data, block), end = nn_first_strip(data, block + 1);
  const nn_narrow_block *narrow = data->narrow_blocks ? &data->narrow_blocks[block] : NULL;
  nn_fast_plan own_plan;
  if (narrow) own_plan = narrow_plan(pass->plan, narrow, scratch);

  nn_tile_totals totals = pass->blocks[block];
  clear_totals(pass, &totals, scratch->unit_lanes);
  nn_tile tile = {.plan = narrow ? &own_plan : &pass->plan,
                  .layers = scratch->layers,
                  .totals = &totals,
                  .transposed_strip = scratch->transposed_strip,
                  .row_doubts = scratch->row_doubts,
                  .unit_lanes = scratch->unit_lanes};
  const bool needs_no_scratch = pass->plan.wants == NN_WATCHED_BOUNDS && data->inputs;
  for (size_t strip = first; strip < end; strip += tile.strips) {
    tile.strips =
        nn_next_share(end - strip, needs_no_scratch ? NN_MOST_TILE_STRIPS : data->tile_strips);
    aim_tile(pass, scratch, block, strip, &tile);
    data->kernel->tile(&tile);
    if (!nn_pace(pacer, tile.strips * NN_STRIP * nn_row_work(layout))) return;
  }
  if (pass->plan.wants & NN_UNIT_BOUNDS)
    data->kernel->fold(tile.unit_lanes, layout->unit_count, totals.unit_bounds);
  if (narrow && pass->plan.wants & NN_GRADIENT)
    widen_gradient(pass->plan.layers, narrow, scratch->narrow_weights, totals.gradient);
  pass->blocks[block] = totals;
}

static void add_block(const nn_fast_pass *pass, const nn_tile_totals *block) {
  const nn_layout *layout = pass->data->problem->layout;
  const nn_kernel *kernel = pass->data->kernel;
  const unsigned wants = pass->plan.wants;
  nn_tile_totals *sum = pass->blocks;
  sum->error += block->error;
  sum->summed_misses += block->summed_misses;
  sum->worst_miss = nn_max(sum->worst_miss, block->worst_miss);
  sum->worst_drift = nn_max(sum->worst_drift, block->worst_drift);
  if (wants & NN_GRADIENT) {
    const size_t first = first_dense_weight(pass->data);
    if (first > 0)
      kernel->add(block->transposed_gradient, sum->transposed_gradient,
                  nn_transposed_size(pass->data));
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
    nn_fast_layer *layer = &pass->plan.layers[l];
    layer->forward_weights = layer->weights = weights + layer->first_weight;
    if (!pass->data->bounded || layer->kind == NN_LINEAR) continue;
    double *scaled = pass->scaled_weights + layer->first_weight;
    pass->data->kernel->scale(layer->weights, layer->kind == NN_TANH ? 2 * M_LOG2E : -M_LOG2E,
                              scaled, layer->inputs * layer->units);
    layer->forward_weights = scaled;
  }
}

const nn_tile_totals *nn_fast_find(nn_fast_pass *pass, unsigned wants, nn_pacer *pacer) {
  const size_t count = pass->data->block_count;
  const nn_fast_layer *first = pass->plan.layers;
  const size_t width = nn_padded(first->units);
  pass->plan.wants = wants;
  if (pass->data->entries)
    nn_transpose(first->forward_weights, first->inputs, first->units, first->inputs,
                 pass->plan.transposed_weights, width);
  if (pass->pool && nn_is_new_stint(&pass->sharing)) nn_begin_stint(&pass->sharing, nn_seconds());
  if (pass->pool && !pass->sharing.is_alone) {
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
  while (pass->scratch_count < threads && !arena->failed) nn_fast_add_scratch(pass, arena);
  threads = nn_min_size(threads, pass->scratch_count);
  if (threads < 2) return;
  pass->sharing = (nn_sharing){0};
  pass->pool = nn_pool_start(threads, pass->data->block_count, evaluate_block, pass, token);
}

void nn_fast_stop_threads(nn_fast_pass *pass) {
  nn_pool_stop(pass->pool);
  pass->pool = NULL;
}

/* Sets up a fast pass, and takes all the memory that it will need. */
#include "fast_pass.h"

#include "../../model/problem.h"
#include "bound_constants.h"

enum {
  /* With this many weights to a unit, outputs cost much less to keep than to find again. */
  LEAST_KEPT_WIDTH = 128,
  MOST_KEPT_OUTPUTS = 1 << 21
};

/* With `keeps`, the way back leaves the outputs and their doubts as they are. */
static nn_tile_layer *new_layers(const nn_fast_data *data, size_t strips, bool keeps,
                                 nn_arena *arena) {
  const nn_layout *layout = data->problem->layout;
  nn_tile_layer *layers = nn_arena_take(arena, layout->layer_count, sizeof *layers);
  for (size_t l = 0; l < layout->layer_count && !arena->failed; l++) {
    nn_tile_layer *layer = &layers[l];
    const size_t step = nn_strip_size(layout->sizes[l + 1]);
    if (!keeps) layer->spare = nn_arena_matrix(arena, strips, step);
    if (data->bounded) layer->doubts = nn_arena_matrix(arena, strips, step);
    layer->delta_doubts = keeps ? nn_arena_matrix(arena, strips, step) : layer->doubts;
    layer->values = nn_arena_matrix(arena, strips, step);
    layer->deltas = keeps ? nn_arena_matrix(arena, strips, step) : layer->values;
    for (size_t row = 0; row < strips * NN_STRIP && layer->values; row++) {
      layer->values[row / NN_STRIP * step + row % NN_STRIP] = 1;
    }
  }
  return layers;
}

void nn_fast_add_scratch(nn_fast_pass *pass, nn_arena *arena) {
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
  if (data->narrow_blocks) {
    scratch.narrow_layers = nn_arena_take(arena, layout->layer_count, sizeof(nn_fast_layer));
    scratch.narrow_weights = nn_arena_matrix(arena, layout->sizes[0] + 1, layout->sizes[1]);
    scratch.narrow_watched = nn_arena_take(arena, layout->weight_count, sizeof(nn_weight_place));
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
  pass->plan.delta_underflow = NN_DELTA_UNDERFLOW * data->most_copies;
  pass->scaled_weights = nn_arena_matrix(arena, layout->weight_count, 1);
  pass->bound = nn_arena_matrix(arena, layout->weight_count, 1);
  pass->near = nn_arena_take(arena, layout->weight_count, sizeof *pass->near);
  pass->unit_scratch = nn_arena_matrix(arena, layout->unit_count, 2);
  pass->plan.ones = nn_arena_matrix(arena, layout->widest + 1, 1);
  for (size_t i = 0; pass->plan.ones && i <= layout->widest; i++) pass->plan.ones[i] = 1;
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
      pass->blocks[b].transposed_gradient = nn_arena_matrix(arena, nn_transposed_size(data), 1);
  }
  if (data->entries)
    pass->plan.transposed_weights = nn_arena_matrix(arena, nn_transposed_size(data), 1);
  if (data->bounded) make_room_for_bound(pass, arena);
  nn_fast_add_scratch(pass, arena);
}

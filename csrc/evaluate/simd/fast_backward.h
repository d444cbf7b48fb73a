/* A tile's way back through a hidden layer: the deltas, and the bounds on them. */
#include "fast_deltas.h"

INLINE void backward_block(const nn_tile *tile, size_t l, block part, const int units,
                           const nn_activation_kind kind, const nn_tier tier) {
  const bool by_rows = tier == NN_BY_ROWS, is_relative = tier == NN_RELATIVE;
  const nn_fast_layer *layer = &tile->plan->layers[l], *next = layer + 1;
  const nn_tile_layer own = tile->layers[l], after = tile->layers[l + 1];
  const size_t step = nn_strip_size(layer->units), next_step = nn_strip_size(next->units);
  const size_t terms = next->units, weight_step = next->inputs;
  const double *weights = next->weights + 1 + part.first_unit;
  const size_t doubt_terms = next->is_wide ? 1 : terms;
  const double *doubts = next->is_wide ? tile->row_doubts : after.delta_doubts;
  const double *envelope =
      !by_rows ? NULL : (next->is_wide ? next->reach : next->envelope + 1) + part.first_unit;
  const double *reach = is_relative ? next->reach + part.first_unit : NULL;
  const vec underflow = splat(tile->plan->delta_underflow);
  vec shares[MOST_UNIT_BLOCK] = {0};
  for (size_t strip = part.first_strip; strip < part.end_strip; strip++) {
    for (size_t row = 0; row < NN_STRIP; row += GROUP_ROWS) {
      const size_t from = strip * next_step + NN_STRIP + row;
      const size_t first = strip * step + (1 + part.first_unit) * NN_STRIP + row;
      vec backs[MOST_UNIT_BLOCK][GROUP] = {0}, back_doubts[MOST_UNIT_BLOCK][GROUP] = {0};
      add_products(after.deltas + from, terms, weights, weight_step, 1, backs, units);
      if (by_rows)
        add_products(doubts + strip * nn_strip_size(doubt_terms) + NN_STRIP + row, doubt_terms,
                     envelope, weight_step, 1, back_doubts, units);
      /* This layer's R adds up in the spare column, and replaces the next layer's at the end. */
      double *after_sizes = row_sizes(tile, strip) + row, *totals = own.spare + strip * step + row;
      vec total[GROUP] = {0};
      vec after_size[GROUP];
      NN_UNROLLED (k, GROUP * is_relative) {
        after_size[k] = load(after_sizes + k * LANES);
        if (l > 0 && part.first_unit > 0) total[k] = load(totals + k * LANES);
      }
      NN_UNROLLED (j, units) {
        delta_factors factors;
        vec sizes[GROUP];
        NN_UNROLLED (k, GROUP) {
          const size_t at = first + j * NN_STRIP + k * LANES;
          factors.slope[k] = has_plain_slope(kind) ? plain_slope(kind, load(own.values + at))
                                                   : load(own.spare + at);
          factors.back[k] = backs[j][k];
          factors.back_doubt[k] = back_doubts[j][k];
          if (by_rows) factors.slope_doubt[k] = load(own.doubts + at);
          if (!by_rows) store(own.deltas + at, factors.slope[k] * factors.back[k]);
          if (!is_relative) continue;
          sizes[k] = (factors.slope[k] + load(own.doubts + at)) * after_size[k];
          store(own.delta_doubts + at, sizes[k]);
        }
        if (is_relative && l > 0) {
          NN_UNROLLED (k, GROUP) total[k] = multiply_add(sizes[k], splat(reach[j]), total[k]);
        }
        if (is_relative) shares[j] += sum_of_group(sizes);
        if (by_rows)
          shares[j] += store_bounded_deltas(&factors, &own, first + j * NN_STRIP, underflow);
      }
      if (!is_relative || l == 0) continue;
      NN_UNROLLED (k, GROUP) {
        part.first_unit + units < layer->units
            ? store(totals + k * LANES, total[k])
            : store(after_sizes + k * LANES, row_size_of(total[k]));
      }
    }
  }
  if (!by_rows && !is_relative) return;
  NN_UNROLLED (j, units) {
    add_to(tile->unit_lanes + (layer->first_unit + part.first_unit + j) * NN_SUM_LANES, shares[j]);
  }
}

INLINE void hidden_deltas(const nn_tile *tile, size_t l, const nn_activation_kind kind) {
  const nn_fast_layer *layer = &tile->plan->layers[l];
  if (has_plain_slope(kind) && tile->plan->tier == NN_BY_ROWS) {
    if (layer[1].is_wide)
      sum_doubts(tile, tile->layers[l + 1].delta_doubts, tile->plan->ones, layer[1].units);
#define CALL(n) \
  if (n <= (UNIT_BLOCK + 1) / 2) backward_block(tile, l, part, n, kind, NN_BY_ROWS)
    FOR_EACH_BLOCK(part, tile->strips, 2 * layer[1].units, layer->units, (UNIT_BLOCK + 1) / 2, CALL)
#undef CALL
  } else if (has_plain_slope(kind) && tile->plan->tier == NN_RELATIVE) {
#define CALL(n) \
  if (n <= (UNIT_BLOCK + 1) / 2) backward_block(tile, l, part, n, kind, NN_RELATIVE)
    FOR_EACH_BLOCK(part, tile->strips, layer[1].units, layer->units, (UNIT_BLOCK + 1) / 2, CALL)
#undef CALL
  } else {
#define CALL(n) backward_block(tile, l, part, n, kind, NN_COARSE)
    FOR_EACH_BLOCK(part, tile->strips, layer[1].units, layer->units, UNIT_BLOCK, CALL)
#undef CALL
  }
}

FUNCTION void find_hidden_deltas(const nn_tile *tile, size_t l) {
  const nn_activation_kind kind = tile->plan->layers[l].kind;
  kind == NN_LOGISTIC ? hidden_deltas(tile, l, NN_LOGISTIC)
  : kind == NN_TANH   ? hidden_deltas(tile, l, NN_TANH)
                      : hidden_deltas(tile, l, NN_RELU); /* as for any whose slopes are stored */
}

/* The slope of each output's log-odds in each input (Intrator and Intrator, 2001). */
#include "exact_pass.h"

bool nn_exact_generalized_weights(nn_exact_pass *pass, const double *weights, double *spare,
                                  double *whole, nn_pacer *pacer) {
  const nn_forward *forward = &pass->forward;
  const nn_layout *layout = forward->problem->layout;
  const size_t rows = forward->rows, all_rows = forward->problem->rows;
  const size_t last = layout->layer_count - 1, output_count = layout->sizes[last + 1];

  double *odds_slopes = nn_forward_outputs(forward, last);
  for (size_t i = 0; i < rows * output_count; i++) forward->scratch[i] = 1;
  nn_forward_times_slope(forward, last, forward->scratch, forward->scratch);
  for (size_t i = 0; i < rows * output_count; i++) {
    odds_slopes[i] = forward->scratch[i] / (odds_slopes[i] * (1 - odds_slopes[i]));
  }

  for (size_t k = 0; k < output_count; k++) {
    nn_matrix deltas = {odds_slopes + k * rows, rows, 1, false};
    const double *of_output = weights + layout->first_weight[last] + k * (layout->sizes[last] + 1);
    nn_matrix layer = {of_output + 1, layout->sizes[last], 1, false};
    if (forward->log_outputs) {
      nn_softmax_log_odds_slopes(forward->log_outputs, rows, output_count, k, odds_slopes);
      deltas = (nn_matrix){odds_slopes, rows, output_count, false};
      layer = nn_without_bias(layout, weights, last, pass->layer_buffer);
    }
    for (size_t l = last; l > 0; l--) {
      if (!nn_pace(pacer, rows * layer.rows * layer.columns)) return false;
      /* The last output is free to overwrite the hidden units. */
      bool in_place = k + 1 == output_count;
      double *product = in_place || l % 2 ? forward->scratch : spare;
      double *next = in_place ? nn_forward_outputs(forward, l - 1) : product;
      if (!nn_tcrossprod(&forward->algebra, deltas, layer, product, rows)) return false;
      nn_forward_times_slope(forward, l - 1, product, next);
      deltas = (nn_matrix){next, rows, layout->sizes[l], false};
      layer = nn_without_bias(layout, weights, l - 1, pass->layer_buffer);
    }
    if (!nn_pace(pacer, rows * layer.rows * layer.columns)) return false;
    double *out = whole + k * layout->sizes[0] * all_rows + forward->first;
    if (!nn_tcrossprod(&forward->algebra, deltas, layer, out, all_rows)) return false;
  }
  return true;
}

/* The defaults of cv.neuralnet(). `make bench-models` shows the data that they were chosen on. */
#include "../model/problem.h"

nn_recipe nn_default_recipe(const nn_problem *problem) {
  const size_t rows = problem->rows, outputs = nn_output_count(problem->layout);
  const bool is_binary = nn_targets_are_binary(problem->targets, rows, outputs);
  const bool has_classes = nn_targets_are_classes(problem->targets, rows, outputs);
  double total_weight = 0;
  for (size_t i = 0; i < rows; i++) total_weight += nn_case_weight(problem, i);
  return (nn_recipe){
      .algorithm = "lbfgs",
      .activation = nn_activation_name(NN_RELU),
      .output_activation = nn_activation_name(has_classes ? NN_SOFTMAX
                                              : is_binary ? NN_LOGISTIC
                                                          : NN_LINEAR),
      .loss = nn_loss_name(is_binary ? NN_CE : NN_SSE),
      .hidden = {16, 16},
      .repetitions = 8,
      /* The gradient is a sum over the rows. Bad case weights are refused later, by name. */
      .threshold = total_weight > 0 ? 1e-4 * total_weight : 0,
      .stepmax = 300};
}

#include "../model/problem.h"
#include "exact/forward.h"
#include "exact/host.h"

nn_status nn_predict(const nn_problem *given, const double *weights, double *const *layers,
                     nn_message *message) {
  nn_status status = nn_check_model(given, message);
  if (status == NN_OK) status = nn_check_build(message);
  if (status != NN_OK || given->rows == 0) return status;
  nn_problem problem = *given;
  problem.loss = (nn_loss){0};
  if (!nn_problem_is_in_neuralnet(&problem)) problem.arithmetic = (nn_arithmetic){0};

  nn_arena arena = {0};
  nn_cancel_token token;
  nn_pacer pacer = nn_pacer_begin(&token, &problem);
  nn_algebra algebra = {.arithmetic = problem.arithmetic, .kernel = nn_kernel_named("auto")};
  nn_forward forward;
  nn_forward_init(&forward, &problem, algebra, false, &arena);
  if (arena.failed) status = nn_fail_for_memory(message);
  for (size_t first = 0; first < problem.rows && status == NN_OK; first += forward.block_rows) {
    if (!nn_forward_block(&forward, weights, first, &pacer)) status = nn_fail_as_stopped(message);
    for (size_t l = 0; l < problem.layout->layer_count && status == NN_OK; l++) {
      if (layers[l])
        nn_forward_copy_rows(&forward, nn_forward_outputs(&forward, l),
                             problem.layout->sizes[l + 1], layers[l]);
    }
  }
  nn_arena_free(arena);
  return status;
}

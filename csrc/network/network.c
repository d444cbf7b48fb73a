#include "network.h"

#include "problem.h"
#include "table.h"

static nn_method choose_method(const nn_problem *problem, const nn_settings *settings,
                               bool has_oracle) {
  double pass = settings->options[NN_OPTION_PASS];
  bool fast_can = !nn_problem_has_callback(problem) &&
                  (problem->loss.kind == NN_SSE || problem->output.kind == NN_LOGISTIC);
  if (!fast_can || pass == NN_PASS_EXACT) return NN_EXACT_ONLY;
  if (!has_oracle) return NN_FAST_ONLY;
  if (!nn_bound_applies()) return NN_EXACT_ONLY;
  if (pass == NN_PASS_CHECK) return NN_CHECKED;
  return nn_rule_of(settings)->reads == NN_READS_VALUES ? NN_EXACT_ONLY : NN_FILTERED;
}

nn_status nn_network_create(const nn_problem *problem, const nn_settings *settings,
                            nn_network **created, nn_message *message) {
  *created = NULL;
  nn_status status = nn_settings_check(settings, message);
  if (status == NN_OK) status = nn_check_problem(problem, message);
  if (status != NN_OK) return status;

  nn_arena arena = {0};
  nn_network *network = nn_arena_take(&arena, 1, sizeof *network);
  if (!network) return nn_fail_for_memory(message);
  bool has_oracle = nn_rule_of(settings)->in_neuralnet && nn_problem_is_in_neuralnet(problem);
  size_t outputs = problem->layout->sizes[problem->layout->layer_count];
  network->problem = *problem;
  if (!has_oracle) network->problem.arithmetic = (nn_arithmetic){0};
  network->kernel = nn_kernel_named(nn_settings_kernel(settings));
  network->algorithm = settings->algorithm;
  network->method = choose_method(problem, settings, has_oracle);
  network->targets = nn_arena_matrix(&arena, problem->rows, outputs);
  network->arena = arena;
  if (arena.failed) {
    nn_network_free(network);
    return nn_fail_for_memory(message);
  }
  nn_table_copy(problem->targets, 0, problem->rows, outputs, network->targets, problem->rows);
  *created = network;
  return NN_OK;
}

void nn_network_free(nn_network *network) {
  if (!network) return;
  for (size_t i = 0; i < NN_MAX_THREADS; i++) {
    if (network->workers[i]) nn_arena_free(network->workers[i]->arena);
  }
  nn_arena_free(network->arena);
}

nn_worker *nn_network_worker(nn_network *network, size_t index) {
  if (network->workers[index]) return network->workers[index];
  nn_arena arena = {0};
  nn_worker *worker = nn_arena_take(&arena, 1, sizeof *worker);
  if (!worker) return NULL;
  nn_algebra algebra = {.arithmetic = network->problem.arithmetic, .kernel = network->kernel};
  nn_exact_init(&worker->exact, &network->problem, algebra, network->targets, &arena);
  worker->arena = arena;
  if (!arena.failed) return network->workers[index] = worker;
  nn_arena_free(arena);
  return NULL;
}

nn_worker *nn_network_trainer(nn_network *network, size_t index) {
  nn_worker *worker = nn_network_worker(network, index);
  if (!worker || network->method == NN_EXACT_ONLY || worker->bound) return worker;
  if (!network->fast_data.problem) {
    nn_fast_data_init(&network->fast_data, &network->problem, network->kernel,
                      network->method != NN_FAST_ONLY, &network->arena);
  }
  if (network->arena.failed) return NULL;
  nn_fast_init(&worker->fast, &network->fast_data, &worker->arena);
  worker->bound = nn_arena_matrix(&worker->arena, network->problem.layout->free_count, 1);
  return worker->bound ? worker : NULL;
}

bool nn_network_targets_out_of_range(const nn_network *network) {
  const nn_problem *problem = &network->problem;
  nn_activation_kind kind = problem->output.kind;
  if (kind == NN_LINEAR || kind == NN_CUSTOM) return false;
  double lowest = kind == NN_TANH ? -1 : 0;
  double highest = kind == NN_TANH || kind == NN_LOGISTIC ? 1 : INFINITY;
  /* Min-max scaling can overshoot by a rounding. */
  const double leeway = 1e-6;
  for (size_t i = 0; i < problem->rows * problem->layout->sizes[problem->layout->layer_count];
       i++) {
    if (network->targets[i] < lowest - leeway || network->targets[i] > highest + leeway)
      return true;
  }
  return false;
}

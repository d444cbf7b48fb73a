#include "decay_path.h"

#include "../support/random.h"
#include "fold_scores.h"

/* Each decay starts from the last one's weights, plus this share of a new start: a large decay
 * leaves units at 0, which no gradient would move. */
static const double JITTER = 0.3;
/* The loss is clearly rising once it has been this far above its lowest for so many decays. */
static const double RISE = 1.005;
enum { RISES_TO_END = 2, FIRST_STREAM = 2 };

typedef struct {
  nn_trainer *fold;
  nn_worker *worker;
  nn_random random;
  double *weights;
} net;

typedef struct {
  const nn_path_plan *plan;
  nn_arena arena;
  nn_trainer **folds;
  double *means; /* of each fold's training targets */
  net *nets;     /* fold by fold */
  nn_fold_score *scores;
  nn_settings settings; /* with the decay in hand */
  bool is_first;
  nn_cancel_token token;
  atomic_bool lacks_memory;
} path;

static nn_status set_up_fold(path *p, size_t index, bool *held_out, nn_message *message) {
  const nn_path_plan *plan = p->plan;
  nn_problem problem = *plan->problem;
  for (size_t i = 0; i < problem.rows; i++) held_out[i] = plan->fold_of_row[i] == (int32_t)index;
  problem.held_out = held_out;
  nn_status status = nn_trainer_new(&problem, &plan->settings, &p->folds[index], message);
  if (status != NN_OK) return status;
  nn_trainer *fold = p->folds[index];
  nn_target_means(fold, p->means + index * nn_output_count(problem.layout));
  for (size_t k = 0, at = index * plan->nets_a_fold; k < plan->nets_a_fold; k++, at++) {
    p->nets[at] = (net){fold, nn_trainer_fast_worker(fold, k),
                        nn_random_from(plan->seed, (uint32_t)(FIRST_STREAM + at)),
                        nn_arena_matrix(&p->arena, problem.layout->weight_count, 1)};
    if (!p->nets[at].worker || p->arena.failed) return nn_fail_for_memory(message);
  }
  return NN_OK;
}

static nn_status set_up(path *p, nn_message *message) {
  const nn_path_plan *plan = p->plan;
  p->folds = nn_arena_take(&p->arena, plan->fold_count, sizeof *p->folds);
  p->means = nn_arena_matrix(&p->arena, plan->fold_count, nn_output_count(plan->problem->layout));
  p->nets = nn_arena_take(&p->arena, plan->fold_count * plan->nets_a_fold, sizeof *p->nets);
  p->scores = nn_arena_take(&p->arena, plan->fold_count, sizeof *p->scores);
  bool *held_out = nn_arena_take(&p->arena, plan->problem->rows, sizeof *held_out);
  nn_status status = p->arena.failed ? nn_fail_for_memory(message) : NN_OK;
  for (size_t f = 0; f < plan->fold_count && status == NN_OK; f++) {
    status = set_up_fold(p, f, held_out, message);
  }
  return status;
}

static nn_status begin_run(const path *p, net *n, nn_run **run, nn_message *message) {
  const nn_layout *layout = n->fold->problem.layout;
  nn_arena arena = {0};
  double *start = nn_arena_matrix(&arena, layout->weight_count, 1);
  /* Uniform, with a standard normal's variance. */
  for (size_t i = 0; start && i < layout->weight_count; i++) {
    start[i] = sqrt(12) * (nn_uniform(&n->random) - 0.5);
  }
  if (start) nn_start_from_draws(n->fold, start, &arena);
  for (size_t i = 0; start && !p->is_first && i < layout->weight_count; i++) {
    if (!layout->fixed[i]) start[i] = n->weights[i] + JITTER * start[i];
  }
  nn_status status = arena.failed ? NN_NO_MEMORY
                                  : nn_run_new(&p->settings, (nn_run_kind){0}, layout->weight_count,
                                               start, layout->fixed, run, message);
  nn_arena_free(arena);
  return status;
}

/* Leaves the net's outputs for the held-out rows in its worker. */
static void train_net(void *context, size_t task, size_t thread, nn_pacer *pacer) {
  (void)thread;
  path *p = context;
  net *n = &p->nets[task];
  nn_run *run = NULL;
  nn_message message;
  nn_status status = begin_run(p, n, &run, &message);
  if (status != NN_OK) atomic_store(&p->lacks_memory, true);
  while (status == NN_OK && run->outcome == NN_RUNNING) {
    status =
        nn_pace(pacer, 0) ? nn_trainer_step(n->fold, n->worker, run, pacer, &message) : NN_STOPPED;
  }
  if (status == NN_OK) memcpy(n->weights, run->weights, run->weight_count * sizeof(double));
  if (status != NN_OK || !nn_exact_outputs(&n->worker->validation->exact, n->weights, pacer)) {
    atomic_store(&p->token.stopped, true);
  }
  nn_run_free(run);
}

static const double *mean_outputs(const path *p, size_t fold) {
  const size_t nets = p->plan->nets_a_fold;
  const nn_problem *held_out = &p->folds[fold]->validation->problem;
  const size_t count = held_out->rows * nn_output_count(held_out->layout);
  double *sum = p->nets[fold * nets].worker->validation->exact.outputs;
  for (size_t k = 1; k < nets; k++) {
    const double *outputs = p->nets[fold * nets + k].worker->validation->exact.outputs;
    for (size_t i = 0; i < count; i++) sum[i] += outputs[i];
  }
  for (size_t i = 0; i < count; i++) sum[i] /= (double)nets;
  return sum;
}

static nn_candidate score(const path *p, bool is_constant) {
  const nn_path_plan *plan = p->plan;
  for (size_t f = 0; f < plan->fold_count; f++) {
    const double *means = p->means + f * nn_output_count(plan->problem->layout);
    p->scores[f] = nn_score_fold(p->folds[f], means, is_constant ? NULL : mean_outputs(p, f));
  }
  nn_candidate candidate = {.decay = p->settings.decay};
  nn_pool_scores(plan->problem, p->scores, plan->fold_count, &candidate);
  return candidate;
}

static size_t try_decays(path *p, nn_candidate *candidates) {
  const nn_path_plan *plan = p->plan;
  const size_t tasks = plan->fold_count * plan->nets_a_fold;
  nn_pacer pacer = nn_pacer_begin(&p->token, plan->problem);
  nn_pool *pool = plan->threads > 1 ? nn_pool_start(nn_min_size(plan->threads, tasks), tasks,
                                                    train_net, p, &p->token)
                                    : NULL;
  double lowest = INFINITY;
  size_t tried = 0;
  for (size_t rises = 0; tried < plan->decay_count && rises < RISES_TO_END; tried++) {
    p->settings.decay = plan->decays[tried];
    p->is_first = tried == 0;
    if (pool) nn_pool_round(pool, &pacer);
    for (size_t task = 0; !pool && task < tasks; task++) train_net(p, task, 0, &pacer);
    if (p->token.stopped) break;
    candidates[tried] = score(p, false);
    rises = plan->may_end_early && candidates[tried].loss > RISE * lowest ? rises + 1 : 0;
    lowest = nn_min(candidates[tried].loss, lowest);
  }
  nn_pool_stop(pool);
  return tried;
}

nn_status nn_follow_path(const nn_path_plan *plan, nn_candidate *candidates, size_t *tried,
                         double *constant_loss, nn_message *message) {
  path p = {.plan = plan, .settings = plan->settings};
  nn_status status = set_up(&p, message);
  if (status == NN_OK) {
    *constant_loss = score(&p, true).loss;
    *tried = try_decays(&p, candidates);
    if (p.token.stopped) {
      status = p.lacks_memory ? nn_fail_for_memory(message) : nn_fail_as_stopped(message);
    }
  }
  for (size_t f = 0; p.folds && f < plan->fold_count; f++) nn_trainer_free(p.folds[f]);
  nn_arena_free(p.arena);
  return status;
}

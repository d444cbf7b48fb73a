#ifndef NN_RUN_H
#define NN_RUN_H

#include "rules/rule.h"
#include "trace.h"

/* Weights, gradient, rates, memory, anchor and move lie end to end, from `state.weights`. */
enum { NN_STATE_VECTORS = 6 };

struct nn_run {
  nn_arena arena;
  nn_settings settings;
  const nn_rule *rule;
  size_t weight_count;
  double *weights;     /* all of them, the fixed ones too */
  uint32_t *positions; /* of the free ones */
  nn_rule_state state;
  nn_trace trace;
  nn_outcome outcome;
  double reached_threshold, lowest_threshold;

  /* The rest is the filter's (network/step.c), kept here because runs move between threads.
   * While `state.memory` is a gradient of the fast pass: where it was taken, and its bound. */
  bool memory_is_rounded;
  double *memory_weights, *memory_bound;
  uint8_t *watch_left; /* the passes for which each weight keeps a bound of its own */
  /* While the fast pass keeps failing, it is left out for longer and longer. */
  size_t failures, steps_to_skip;
  double fallbacks, checked_steps, bound_used;
};

/* Copies the free weights' entries of a vector over all weights. */
void nn_run_gather(const nn_run *run, const double *all, double *free);
/* max|g| of `state.gradient`, or NaN if it holds one. */
double nn_run_steepest(const nn_run *run);
/* Whether the evaluation in `state.gradient` will be the run's last or be traced. */
bool nn_run_will_report(const nn_run *run);
/* Counts the evaluation in `state.gradient`, and either ends the run or moves the weights.
 * `worst_miss` is the largest |output - target|. */
void nn_run_step(nn_run *run, double error, double worst_miss);

#endif

/* How far the fast pass's gradient can be from neuralnet's. docs/error-bound.md derives it. */
#ifndef NN_BOUND_H
#define NN_BOUND_H

#include "../../support/backoff.h"
#include "fast_pass.h"

/* What the bound remembers of one run. */
typedef struct {
  double *envelope;      /* W, for each weight; all that follows from it is kept until one leaves */
  double *reach;         /* p, for each hidden unit */
  double *rounding;      /* r, for each unit */
  double *coarse_doubts; /* D, for each unit */
  double *coarse_bounds; /* for each unit */
  double coarse_miss;    /* the mean miss that those allow for; 0 while they are out of date */
  bool rounding_is_small;   /* or no bound holds */
  nn_weight_place *watched; /* each layer's list, from its first weight on */
  size_t *watched_counts;
  uint8_t *watch_left; /* the passes for which each weight stays on its list */
  nn_relative_terms relative;
  nn_backoff coarse_tries, relative_tries;
} nn_bound_state;

void nn_bound_state_init(nn_bound_state *state, const nn_layout *layout, nn_arena *arena);

typedef enum {
  NN_UNBOUNDED, /* no bound holds; or the pass was stopped */
  NN_SIGNS_IN_DOUBT,
  NN_SIGNS_CERTAIN /* each free weight's bound is 0, or less than its |gradient| */
} nn_certainty;

/* Evaluates with one tier of the bound, and fills `pass->bound`. The weights are an arena array. */
nn_certainty nn_fast_evaluate_tier(nn_fast_pass *pass, nn_bound_state *state, const double *weights,
                                   nn_tier tier, nn_pacer *pacer);
/* Likewise, with the cheapest tier that is likely to settle the signs, and then the others. */
nn_certainty nn_fast_evaluate_bounded(nn_fast_pass *pass, nn_bound_state *state,
                                      const double *weights, nn_pacer *pacer);

#endif

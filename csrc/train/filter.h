/* Steps that must be neuralnet's to the bit. */
#ifndef NN_FILTER_H
#define NN_FILTER_H

#include "trainer.h"

/* What the filter remembers of a run. It goes with the run, because runs move between threads. */
typedef struct {
  /* While the rule's last gradient is one of the fast pass: where it was taken, and its bound. */
  bool last_is_rounded;
  double *last_weights, *last_bound;
  uint8_t *watch_left; /* the passes for which each weight keeps a bound of its own */
  /* While the fast pass keeps failing, it is left out for longer and longer. */
  size_t failures, steps_to_skip;
} nn_filter_state;

static inline nn_filter_state *nn_filter_of(const nn_run *run) { return run->evaluator; }
/* Gives the run its state, if it has none yet. False for lack of memory. */
bool nn_filter_attach(nn_run *run);

nn_status nn_exact_step(nn_worker *worker, nn_run *run, nn_pacer *pacer);
nn_status nn_filtered_step(nn_worker *worker, nn_run *run, bool checks, nn_pacer *pacer,
                           nn_message *message);

#endif

/* Steps that must be neuralnet's to the bit. */
#ifndef NN_FILTER_H
#define NN_FILTER_H

#include "../evaluate/fast/bound.h"
#include "trainer.h"

/* What the filter remembers of a run. It goes with the run, because runs move between threads. */
typedef struct {
  /* While the rule's last gradient is one of the fast pass: where it was taken, and its bound. */
  bool last_is_rounded;
  double *last_weights, *last_bound;
  nn_bound_state bound;
  nn_backoff fast;      /* leaves the fast pass out while it fails too often to pay */
  bool is_at_last_step; /* or so it seems, and that step has been put off */
} nn_filter_state;

static inline nn_filter_state *nn_filter_of(const nn_run *run) { return run->evaluator; }
/* Gives the run its state, if it has none yet. False for lack of memory. */
bool nn_filter_attach(nn_run *run, const nn_layout *layout);

nn_status nn_exact_step(nn_worker *worker, nn_run *run, nn_pacer *pacer);
nn_status nn_filtered_step(nn_worker *worker, nn_run *run, bool checks, nn_pacer *pacer,
                           nn_message *message);

#endif

/* Finds out whether threads pay. Between distant cores, short rounds of work are quicker alone. So
 * now and then a stint of rounds goes the other way, and the quicker way is kept. */
#ifndef NN_SHARING_H
#define NN_SHARING_H

#include "base.h"

enum { NN_STINT_ROUNDS = 64 };

/* All zeros is a fresh start, with threads. */
typedef struct {
  bool is_alone, is_trial;
  size_t rounds, stints, pause; /* those since the last trial, and those between trials */
  double began, usual_seconds;
} nn_sharing;

/* Counts a round. True if it starts a stint, which nn_begin_stint must then be told. */
static inline bool nn_is_new_stint(nn_sharing *self) {
  return self->rounds++ % NN_STINT_ROUNDS == 0;
}

static inline void nn_begin_stint(nn_sharing *self, double now) {
  const double long_round = 10e-6; /* beside which no exchange between cores matters */
  const size_t longest_pause = 256;
  const double seconds = now - self->began;
  self->began = now;
  if (self->is_trial) {
    const bool is_quicker = seconds < self->usual_seconds;
    self->is_alone ^= !is_quicker;
    self->pause = is_quicker ? 0 : nn_min_size(4 * self->pause + 4, longest_pause);
    self->is_trial = false, self->stints = 1;
  } else if (self->stints++ > self->pause &&
             (self->is_alone || seconds < NN_STINT_ROUNDS * long_round)) {
    self->usual_seconds = seconds;
    self->is_alone ^= true, self->is_trial = true;
  }
}

#endif

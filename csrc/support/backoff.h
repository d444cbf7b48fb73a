/* Rations the attempts at a shortcut that may fail, by how it has fared of late. Each failure
 * doubles a pause and each success shortens it, at rates that balance where the shortcut breaks
 * even. It reads no clock, so a run takes the same course every time. */
#ifndef NN_BACKOFF_H
#define NN_BACKOFF_H

#include "base.h"

typedef struct {
  double pause, least_pause, fading;
  size_t waiting; /* the rounds left before the next attempt */
} nn_backoff;

/* For a shortcut whose failure wastes what this many successes save. */
static inline nn_backoff nn_backoff_for(double successes) {
  return (nn_backoff){.pause = successes / 4,
                      .least_pause = successes / 4,
                      .fading = successes / (successes + 0.7)};
}

static inline void nn_note_attempt(nn_backoff *backoff, bool succeeded) {
  const double longest_pause = 64;
  backoff->pause = succeeded ? backoff->fading * backoff->pause : 2 * backoff->pause;
  backoff->pause = nn_min(longest_pause, nn_max(backoff->least_pause, backoff->pause));
  backoff->waiting = succeeded ? 0 : (size_t)backoff->pause;
}

#endif

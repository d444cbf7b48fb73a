/* The choice between one thread and several, on a mock clock. */
#include "support.h"

#include "../../csrc/support/sharing.h"

enum { ROUNDS = 100 * NN_STINT_ROUNDS };

/* The share of some rounds that are taken alone, given the seconds of a round either way. */
static double share_alone(nn_sharing *sharing, double *now, double alone, double shared) {
  double count = 0;
  for (int round = 0; round < ROUNDS; round++) {
    if (nn_is_new_stint(sharing)) nn_begin_stint(sharing, *now);
    *now += sharing->is_alone ? alone : shared;
    count += sharing->is_alone;
  }
  return count / ROUNDS;
}

TEST(short_rounds_go_the_quicker_way_and_follow_a_change) {
  nn_sharing sharing = {0};
  double now = 1000;
  CHECK(share_alone(&sharing, &now, 3e-6, 5e-6) > 0.9);
  share_alone(&sharing, &now, 3e-6, 2e-6);
  CHECK(share_alone(&sharing, &now, 3e-6, 2e-6) < 0.05);
}

TEST(long_rounds_are_never_tried_alone) {
  CHECK(share_alone(&(nn_sharing){0}, &(double){1000}, 2e-3, 1e-3) == 0);
}

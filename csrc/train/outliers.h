/* Values so extreme, such as 99999 for "missing", that they would decide a cross-validation. */
#ifndef NN_OUTLIERS_H
#define NN_OUTLIERS_H

#include "trainer.h"

/* Flags the fold's held-out rows that lie far beyond all its training rows, if they are few. Gives
 * NULL for lack of memory. */
const bool *nn_flag_stray_rows(const nn_trainer *fold, nn_arena *arena);

/* Finds the first column whose standard deviation comes from a few extreme values. */
nn_outlier nn_find_outlier(const nn_problem *problem);

#endif

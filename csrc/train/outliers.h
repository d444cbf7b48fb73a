/* Values so extreme, such as 99999 for "missing", that they would decide which model is best. */
#ifndef NN_OUTLIERS_H
#define NN_OUTLIERS_H

#include "../model/problem.h"
#include "../support/table.h"

/* Leaves out the held-out rows that lie far beyond all training rows, if they are few. `views` are
 * those of the held-out inputs and targets. */
void nn_drop_stray_rows(const nn_problem *training, nn_problem *held_out, nn_table_view *views,
                        nn_arena *arena);

/* Finds the first column whose standard deviation comes from a few extreme values. */
nn_outlier nn_find_outlier(const nn_problem *problem);

#endif

/* A pass with a bound may add up the rows in any order, and so may skip some work. */
#ifndef NN_THINNING_H
#define NN_THINNING_H

#include "fast_pass.h"

/* These change packed inputs in place, where that pays. This one keeps one of each set of equal
 * rows, with their number as its weight. */
void nn_merge_equal_rows(nn_fast_data *data, nn_arena *arena);
/* Brings together the rows that have a rare input, and leaves out of each block those it lacks. */
void nn_drop_absent_inputs(nn_fast_data *data, nn_arena *arena);

#endif

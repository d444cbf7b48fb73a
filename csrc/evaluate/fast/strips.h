#ifndef NN_STRIPS_H
#define NN_STRIPS_H

#include "tile.h"

/* Writes strips of a column of ones followed by the problem's inputs. */
void nn_gather_inputs(const nn_problem *problem, size_t first_strip, size_t strips, double *to);
/* The inputs that are not 0, the ones among them; or 0 if they are too many to be worth a list. */
size_t nn_count_sparse_inputs(const nn_problem *problem, nn_arena *arena);

#endif

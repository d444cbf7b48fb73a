#ifndef NN_STRIPS_H
#define NN_STRIPS_H

#include "tile.h"

/* Writes strips of a column of ones followed by the problem's inputs. */
void nn_gather_inputs(const nn_problem *problem, size_t first_strip, size_t strips, double *to);

#endif

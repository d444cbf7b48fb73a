#ifndef NN_PENALTY_H
#define NN_PENALTY_H

#include "../model/layout.h"

/* Gives decay / 2 x the sum of squares of the free weights that are not biases, and adds its
 * gradient to `gradient`, which has an entry for every weight. */
double nn_add_penalty(const nn_layout *layout, double decay, const double *weights,
                      double *gradient);

#endif

/* The two information matrices of the free weights. */
#ifndef NN_INFORMATION_H
#define NN_INFORMATION_H

#include "../model/layout.h"
#include "../support/pace.h"

/* Fills two free x free matrices of zeros: `hessian` with the error's second derivatives, and
 * `spread` with the sum over the rows of g t(g), for a row's gradient g. `targets` is column-major.
 * It leaves the host's arithmetic aside, so both fronts get the same bytes. */
nn_status nn_information(const nn_problem *problem, const double *targets, const double *weights,
                         double *hessian, double *spread, nn_pacer *pacer, nn_message *message);

#endif

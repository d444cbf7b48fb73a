/* White's sandwich estimate of the free weights' covariance. */
#ifndef NN_SANDWICH_H
#define NN_SANDWICH_H

#include "../model/layout.h"
#include "../support/pace.h"

/* Fills the free x free `covariance` with inverse(H) B inverse(H), where H is the Hessian of the
 * error and the penalty and B the spread of the rows' gradients. `optimism` is the trace of
 * B inverse(H), or NaN if the data do not identify the weights. `targets` is column-major. */
nn_status nn_sandwich(const nn_problem *problem, const double *targets, double decay,
                      const double *weights, double *covariance, double *optimism, nn_pacer *pacer,
                      nn_message *message);

#endif

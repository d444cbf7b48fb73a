/* The host's arithmetic: our own code where a probe found that it agrees, and else the host's. */
#ifndef NN_HOST_H
#define NN_HOST_H

#include "products.h"

/* Calls one of the host's functions, on the calling thread. False if stopped. */
bool nn_ask_host(const nn_algebra *algebra, const char *function, nn_operand x, nn_operand y,
                 double *out, size_t count);

/* Each replaces the values as the host would, and is false if stopped. The first takes an arena
 * array. */
bool nn_host_logistic(const nn_algebra *algebra, double *values, size_t count);
bool nn_host_tanh(const nn_algebra *algebra, double *values, size_t count);
bool nn_host_log(const nn_algebra *algebra, double *values, size_t count);

#define NN_EXP_LINEAR_BELOW 0x1p-26

/* The linked exp, or that of R 4.6 on top of it. */
static inline double nn_exp(double x, bool is_linear_near_zero) {
  return is_linear_near_zero && fabs(x) <= NN_EXP_LINEAR_BELOW ? 1 + x : exp(x);
}

/* Whether this thread rounds to nearest, and keeps subnormal numbers. */
bool nn_rounds_as_ieee(void);
/* Whether what docs/error-bound.md assumes is true of this problem's host, on this thread. */
bool nn_bound_holds(const nn_problem *problem);
/* Refuses a build whose compiler fused the exact pass's products with its sums. */
nn_status nn_check_build(nn_message *message);

/* host_probe.c: the findings that concern the C library that we link. It is probed on first use. */
const bool *nn_libm_findings(void);

#endif

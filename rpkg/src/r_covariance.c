/* The covariance of a fit's weights. */
#include "r_trainer.h"

SEXP trainer_covariance(SEXP handle, SEXP weights) {
  trainer *self = unwrap(handle);
  const nn_layout *layout = self->problem.layout;
  const double *values = checked_weights(self, weights);
  nn_message message;
  raise_failure(nn_check_covariance(layout, &message), &message, self->jump);

  const char *fields[] = {"covariance", "nic", "is_free", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, fields));
  int free_count = (int)nn_layout_free_count(layout);
  SEXP covariance = SET_VECTOR_ELT(result, 0, Rf_allocMatrix(REALSXP, free_count, free_count));
  SEXP nic = SET_VECTOR_ELT(result, 1, Rf_allocVector(REALSXP, 1));
  int *is_free = LOGICAL(SET_VECTOR_ELT(result, 2, Rf_allocVector(LGLSXP, Rf_xlength(weights))));
  for (R_xlen_t i = 0; i < Rf_xlength(weights); i++) is_free[i] = !nn_layout_fixed(layout)[i];
  nn_status status =
      nn_trainer_covariance(network_of(self), values, REAL(covariance), REAL(nic), &message);
  raise_failure(status, &message, self->jump);
  UNPROTECT(1);
  return result;
}

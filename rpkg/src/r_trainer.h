/* A trainer owns the core's objects for one job, behind an external pointer. Whatever it holds is
 * released with it, so R may raise an error at any point. */
#ifndef R_TRAINER_H
#define R_TRAINER_H

#include "r_glue.h"

typedef struct {
  nn_settings settings;
  nn_problem problem;
  nn_layout **layouts; /* the problem's, then any others that a search compares */
  nn_trainer *network; /* see network_of() */
  nn_search *search;
  nn_run **runs;
  size_t layout_count, run_count, repetitions, inputs, outputs;
  const double **columns; /* the inputs', then the targets' */
  bool *held_out;
  r_closures closures;
  SEXP jump;
} trainer;

trainer *unwrap(SEXP handle);
void add_layout(trainer *self, SEXP hidden);
/* Created on first use, since the rows to hold out are drawn after the start weights. */
nn_trainer *network_of(trainer *self);
const double *checked_weights(const trainer *self, SEXP weights);
void drop_runs(trainer *self);
size_t thread_number(SEXP threads);

#endif

/* Opens a job in the core, and answers what needs no training. */
#include "r_trainer.h"

#include <R_ext/Random.h>

void drop_runs(trainer *self) {
  for (size_t i = 0; i < self->run_count; i++) nn_run_free(self->runs[i]);
  R_Free(self->runs);
  self->run_count = 0;
}

static void finalize(SEXP handle) {
  trainer *self = R_ExternalPtrAddr(handle);
  if (!self) return;
  drop_runs(self);
  nn_search_free(self->search);
  nn_trainer_free(self->network);
  for (size_t i = 0; i < self->layout_count; i++) nn_layout_free(self->layouts[i]);
  R_Free(self->layouts);
  R_Free(self->columns);
  R_Free(self->held_out);
  R_Free(self);
  R_ClearExternalPtr(handle);
  R_SetExternalPtrProtected(handle, R_NilValue);
}

trainer *unwrap(SEXP handle) {
  trainer *self = R_ExternalPtrAddr(handle);
  if (!self) Rf_error("The trainer is closed.");
  return self;
}

nn_trainer *network_of(trainer *self) {
  if (self->network) return self->network;
  nn_message message;
  nn_status status = nn_trainer_create(&self->problem, &self->settings, &self->network, &message);
  raise_failure(status, &message, self->jump);
  return self->network;
}

const double *checked_weights(const trainer *self, SEXP weights) {
  if ((size_t)Rf_xlength(weights) != nn_layout_weight_count(self->problem.layout))
    Rf_errorcall(R_NilValue, "The weights do not fit the network's shape.");
  return REAL_RO(weights);
}

static void append_layout(trainer *self, SEXP hidden, double repetitions) {
  self->layouts = R_Realloc(self->layouts, self->layout_count + 1, nn_layout *);
  nn_message message;
  nn_status status =
      nn_layout_create(self->inputs, doubles_or_null(hidden), (size_t)Rf_xlength(hidden),
                       self->outputs, repetitions, &self->layouts[self->layout_count], &message);
  raise_failure(status, &message, self->jump);
  self->layout_count++;
  self->repetitions = (size_t)repetitions;
}

void add_layout(trainer *self, SEXP hidden) {
  append_layout(self, hidden, (double)self->repetitions);
}

static void read_shape(trainer *self, SEXP shape) {
  append_layout(self, list_element(shape, "hidden"), Rf_asReal(list_element(shape, "repetitions")));
  self->problem.layout = self->layouts[0];
  SEXP exclude = list_element(shape, "exclude"), constants = list_element(shape, "constants");
  bool triples = Rf_isMatrix(exclude);
  size_t count = (size_t)Rf_xlength(exclude) / (triples ? 3 : 1);
  nn_message message;
  nn_status status =
      nn_layout_exclude(self->layouts[0], doubles_or_null(exclude), count, triples,
                        doubles_or_null(constants), (size_t)Rf_xlength(constants), &message);
  raise_failure(status, &message, self->jump);
}

static SEXP per_row(const trainer *self, SEXP job, const char *name) {
  SEXP values = list_element(job, name);
  if (!Rf_isNull(values) && (size_t)Rf_xlength(values) != self->problem.rows)
    Rf_errorcall(R_NilValue, "The fit's data no longer have the rows that it was trained on.");
  return values;
}

static void read_rows(trainer *self, SEXP job) {
  nn_problem *problem = &self->problem;
  self->columns = R_Calloc(self->inputs + self->outputs, const double *);
  problem->inputs =
      view_table(list_element(job, "inputs"), problem->rows, self->inputs, self->columns);
  problem->targets = view_table(list_element(job, "targets"), problem->rows, self->outputs,
                                self->columns + self->inputs);
  problem->case_weights = doubles_or_null(per_row(self, job, "case_weights"));
  SEXP held_out = per_row(self, job, "held_out");
  if (Rf_isNull(held_out)) return;
  problem->held_out = self->held_out = R_Calloc(problem->rows, bool);
  for (size_t i = 0; i < problem->rows; i++) self->held_out[i] = LOGICAL_RO(held_out)[i];
}

SEXP trainer_open(SEXP job, SEXP host) {
  SEXP jump = PROTECT(R_MakeUnwindCont());
  SEXP borrowed = PROTECT(Rf_list2(job, jump));
  SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, borrowed));
  R_RegisterCFinalizer(handle, finalize);
  trainer *self = R_Calloc(1, trainer);
  R_SetExternalPtrAddr(handle, self);

  self->jump = jump;
  self->problem.rows = (size_t)Rf_nrows(list_element(job, "inputs"));
  self->inputs = (size_t)Rf_ncols(list_element(job, "inputs"));
  self->outputs = (size_t)Rf_ncols(list_element(job, "targets"));
  read_settings(list_element(job, "settings"), &self->settings);
  self->settings.track_lowest = Rf_asLogical(list_element(job, "track_lowest")) == TRUE;
  read_shape(self, list_element(job, "shape"));
  read_rows(self, job);
  SEXP functions = list_element(job, "functions");
  lend_host(&self->problem, &self->closures, functions, host, jump);
  lend_loss(&self->problem, &self->closures, list_element(functions, "loss"), jump);
  if (Rf_asLogical(list_element(job, "in_neuralnet")) == FALSE)
    self->problem.arithmetic = (nn_arithmetic){0};
  UNPROTECT(3);
  return handle;
}

SEXP trainer_close(SEXP handle) {
  finalize(handle);
  return R_NilValue;
}

SEXP trainer_layout(SEXP handle) {
  const trainer *self = unwrap(handle);
  const nn_layout *layout = self->problem.layout;
  const char *fields[] = {"sizes", "fixed", ""};
  SEXP shape = PROTECT(Rf_mkNamed(VECSXP, fields));
  size_t size_count = nn_layout_layer_count(layout) + 1;
  int *sizes = INTEGER(SET_VECTOR_ELT(shape, 0, Rf_allocVector(INTSXP, (R_xlen_t)size_count)));
  for (size_t i = 0; i < size_count; i++) sizes[i] = (int)nn_layout_sizes(layout)[i];
  size_t count = nn_layout_weight_count(layout);
  R_xlen_t fixed_count = (R_xlen_t)(count - nn_layout_free_count(layout));
  int *position = INTEGER(SET_VECTOR_ELT(shape, 1, Rf_allocVector(INTSXP, fixed_count)));
  const bool *fixed = nn_layout_fixed(layout);
  for (size_t i = 0; i < count; i++)
    if (fixed[i]) *position++ = (int)i + 1;
  UNPROTECT(1);
  return shape;
}

/* Gives a column of start weights for each repetition, and how many `startweights` covered. */
SEXP trainer_starts(SEXP handle, SEXP startweights) {
  const trainer *self = unwrap(handle);
  const nn_layout *layout = self->problem.layout;
  const double *given = doubles_or_null(startweights);
  size_t length = (size_t)Rf_xlength(startweights), covered;
  nn_message message;
  nn_status status = nn_layout_count_starts(layout, given, length, &covered, &message);
  raise_failure(status, &message, self->jump);

  const char *fields[] = {"weights", "covered", ""};
  SEXP starts = PROTECT(Rf_mkNamed(VECSXP, fields));
  int count = (int)nn_layout_weight_count(layout);
  SEXP weights = SET_VECTOR_ELT(starts, 0, Rf_allocMatrix(REALSXP, count, (int)self->repetitions));
  SET_VECTOR_ELT(starts, 1, Rf_ScalarInteger((int)covered));
  size_t draws = (self->repetitions - covered) * nn_layout_free_count(layout);
  double *normals = (double *)R_alloc(draws, sizeof *normals);
  if (draws > 0) { /* else a session that has no .Random.seed would gain one */
    GetRNGstate();
    for (size_t i = 0; i < draws; i++) normals[i] = norm_rand();
    PutRNGstate();
  }
  nn_layout_fill_starts(layout, given, length, normals, REAL(weights));
  UNPROTECT(1);
  return starts;
}

/* Sets a share of the rows aside, and gives their flags. */
SEXP trainer_hold_out(SEXP handle, SEXP share, SEXP seed) {
  trainer *self = unwrap(handle);
  if (self->held_out || self->network) Rf_error("The trainer's rows are settled.");
  self->held_out = R_Calloc(self->problem.rows, bool);
  nn_message message;
  nn_status status =
      nn_hold_out(&self->problem, Rf_asReal(share), Rf_asReal(seed), self->held_out, &message);
  raise_failure(status, &message, self->jump);
  self->problem.held_out = self->held_out;
  SEXP flags = Rf_allocVector(LGLSXP, (R_xlen_t)self->problem.rows);
  for (size_t i = 0; i < self->problem.rows; i++) LOGICAL(flags)[i] = self->held_out[i];
  return flags;
}

SEXP trainer_traits(SEXP handle) {
  const nn_trainer *network = network_of(unwrap(handle));
  const char *fields[] = {"binary", "in_neuralnet", ""};
  SEXP traits = PROTECT(Rf_mkNamed(VECSXP, fields));
  SET_VECTOR_ELT(traits, 0, Rf_ScalarLogical(nn_trainer_has_binary_targets(network)));
  SET_VECTOR_ELT(traits, 1, Rf_ScalarLogical(nn_trainer_in_neuralnet(network)));
  UNPROTECT(1);
  return traits;
}

static nn_summary describe(trainer *self, SEXP weights, double *generalized) {
  nn_summary summary;
  nn_message message;
  nn_status status = nn_describe(network_of(self), checked_weights(self, weights), NULL,
                                 generalized, &summary, &message);
  raise_failure(status, &message, self->jump);
  return summary;
}

SEXP trainer_errors(SEXP handle, SEXP weights) {
  nn_summary summary = describe(unwrap(handle), weights, NULL);
  const char *fields[] = {"error", "aic", "bic", ""};
  return list_of_numbers(fields, 0, (double[]){summary.error, summary.aic, summary.bic});
}

SEXP trainer_generalized(SEXP handle, SEXP weights) {
  trainer *self = unwrap(handle);
  R_xlen_t count = (R_xlen_t)(self->problem.rows * self->inputs * self->outputs);
  SEXP generalized = PROTECT(Rf_allocVector(REALSXP, count));
  describe(self, weights, REAL(generalized));
  UNPROTECT(1);
  return generalized;
}

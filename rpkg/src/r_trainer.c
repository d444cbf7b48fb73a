/* A trainer owns the core's objects for one job, behind an external pointer. */
#include "r_glue.h"

#include <R_ext/Random.h>

typedef struct {
  nn_settings settings;
  nn_layout *layout;
  nn_trainer *network;
  nn_run **runs;
  size_t run_count, repetitions, rows, inputs, outputs;
  const double **columns; /* the inputs', then the targets' */
  r_closures closures;
  SEXP jump;
} trainer;

static void drop_runs(trainer *self) {
  for (size_t i = 0; i < self->run_count; i++) nn_run_free(self->runs[i]);
  R_Free(self->runs);
  self->run_count = 0;
}

static void finalize(SEXP handle) {
  trainer *self = R_ExternalPtrAddr(handle);
  if (!self) return;
  drop_runs(self);
  nn_trainer_free(self->network);
  nn_layout_free(self->layout);
  R_Free(self->columns);
  R_Free(self);
  R_ClearExternalPtr(handle);
  R_SetExternalPtrProtected(handle, R_NilValue);
}

static trainer *unwrap(SEXP handle) {
  trainer *self = R_ExternalPtrAddr(handle);
  if (!self) Rf_error("The trainer is closed.");
  return self;
}

static void create_layout(trainer *self, SEXP shape) {
  nn_message message;
  SEXP hidden = list_element(shape, "hidden"), exclude = list_element(shape, "exclude");
  SEXP constants = list_element(shape, "constants");
  double repetitions = Rf_asReal(list_element(shape, "repetitions"));
  nn_status status =
      nn_layout_create(self->inputs, doubles_or_null(hidden), (size_t)Rf_xlength(hidden),
                       self->outputs, repetitions, &self->layout, &message);
  raise_failure(status, &message, self->jump);
  self->repetitions = (size_t)repetitions;
  if (Rf_isNull(exclude)) return;
  bool triples = Rf_isMatrix(exclude);
  size_t count = (size_t)Rf_xlength(exclude) / (triples ? 3 : 1);
  status = nn_layout_exclude(self->layout, doubles_or_null(exclude), count, triples,
                             doubles_or_null(constants), (size_t)Rf_xlength(constants), &message);
  raise_failure(status, &message, self->jump);
}

SEXP trainer_open(SEXP job, SEXP exp_is_linear) {
  SEXP jump = PROTECT(R_MakeUnwindCont());
  SEXP borrowed = PROTECT(Rf_list2(job, jump));
  SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, borrowed));
  R_RegisterCFinalizer(handle, finalize);
  trainer *self = R_Calloc(1, trainer);
  R_SetExternalPtrAddr(handle, self);

  SEXP inputs = list_element(job, "inputs"), targets = list_element(job, "targets");
  self->jump = jump;
  self->rows = (size_t)Rf_nrows(inputs);
  self->inputs = (size_t)Rf_ncols(inputs);
  self->outputs = (size_t)Rf_ncols(targets);
  read_settings(list_element(job, "settings"), &self->settings);
  self->settings.track_lowest = Rf_asLogical(list_element(job, "track_lowest")) == TRUE;
  create_layout(self, list_element(job, "shape"));

  self->columns = R_Calloc(self->inputs + self->outputs, const double *);
  nn_problem problem = {.layout = self->layout, .rows = self->rows};
  problem.inputs = view_table(inputs, self->rows, self->inputs, self->columns);
  problem.targets = view_table(targets, self->rows, self->outputs, self->columns + self->inputs);
  SEXP functions = list_element(job, "functions");
  lend_host(&problem, &self->closures, functions, exp_is_linear, jump);
  lend_loss(&problem, &self->closures, list_element(functions, "loss"), jump);
  if (Rf_asLogical(list_element(job, "in_neuralnet")) == FALSE)
    problem.arithmetic = (nn_arithmetic){0};
  nn_message message;
  nn_status status = nn_trainer_create(&problem, &self->settings, &self->network, &message);
  raise_failure(status, &message, jump);
  UNPROTECT(3);
  return handle;
}

SEXP trainer_close(SEXP handle) {
  finalize(handle);
  return R_NilValue;
}

SEXP trainer_layout(SEXP handle) {
  const trainer *self = unwrap(handle);
  const char *fields[] = {"sizes", "fixed", "targets_out_of_range", ""};
  SEXP layout = PROTECT(Rf_mkNamed(VECSXP, fields));
  size_t size_count = nn_layout_layer_count(self->layout) + 1;
  int *sizes = INTEGER(SET_VECTOR_ELT(layout, 0, Rf_allocVector(INTSXP, (R_xlen_t)size_count)));
  for (size_t i = 0; i < size_count; i++) sizes[i] = (int)nn_layout_sizes(self->layout)[i];
  size_t count = nn_layout_weight_count(self->layout);
  R_xlen_t fixed_count = (R_xlen_t)(count - nn_layout_free_count(self->layout));
  int *position = INTEGER(SET_VECTOR_ELT(layout, 1, Rf_allocVector(INTSXP, fixed_count)));
  const bool *fixed = nn_layout_fixed(self->layout);
  for (size_t i = 0; i < count; i++)
    if (fixed[i]) *position++ = (int)i + 1;
  SET_VECTOR_ELT(layout, 2, Rf_ScalarLogical(nn_trainer_targets_out_of_range(self->network)));
  UNPROTECT(1);
  return layout;
}

/* Gives a column of start weights for each repetition, and how many `startweights` covered. */
SEXP trainer_starts(SEXP handle, SEXP startweights) {
  const trainer *self = unwrap(handle);
  const double *given = doubles_or_null(startweights);
  size_t length = (size_t)Rf_xlength(startweights), covered;
  nn_message message;
  nn_status status = nn_layout_count_starts(self->layout, given, length, &covered, &message);
  raise_failure(status, &message, self->jump);

  const char *fields[] = {"weights", "covered", ""};
  SEXP starts = PROTECT(Rf_mkNamed(VECSXP, fields));
  int count = (int)nn_layout_weight_count(self->layout);
  SEXP weights = SET_VECTOR_ELT(starts, 0, Rf_allocMatrix(REALSXP, count, (int)self->repetitions));
  SET_VECTOR_ELT(starts, 1, Rf_ScalarInteger((int)covered));
  size_t draws = (self->repetitions - covered) * nn_layout_free_count(self->layout);
  double *normals = (double *)R_alloc(draws, sizeof *normals);
  if (draws > 0) { /* else a session that has no .Random.seed would gain one */
    GetRNGstate();
    for (size_t i = 0; i < draws; i++) normals[i] = norm_rand();
    PutRNGstate();
  }
  nn_layout_fill_starts(self->layout, given, length, normals, REAL(weights));
  UNPROTECT(1);
  return starts;
}

static const double *checked_weights(const trainer *self, SEXP weights) {
  if ((size_t)Rf_xlength(weights) != nn_layout_weight_count(self->layout))
    Rf_errorcall(R_NilValue, "The weights do not fit the network's shape.");
  return REAL_RO(weights);
}

/* Replaces the runs by one for each start. Those that have a state go on from it. */
SEXP trainer_load(SEXP handle, SEXP starts, SEXP states) {
  trainer *self = unwrap(handle);
  drop_runs(self);
  self->runs = R_Calloc((size_t)Rf_xlength(starts), nn_run *);
  self->run_count = (size_t)Rf_xlength(starts);
  nn_message message;
  for (size_t i = 0; i < self->run_count; i++) {
    const double *start = checked_weights(self, VECTOR_ELT(starts, (R_xlen_t)i));
    nn_status status = nn_run_create(&self->settings, nn_layout_weight_count(self->layout), start,
                                     nn_layout_fixed(self->layout), &self->runs[i], &message);
    SEXP state = VECTOR_ELT(states, (R_xlen_t)i);
    if (status == NN_OK && !Rf_isNull(state))
      status = nn_run_restore(self->runs[i], REAL_RO(state), (size_t)Rf_xlength(state), &message);
    raise_failure(status, &message, self->jump);
  }
  return R_NilValue;
}

static SEXP report_run(const nn_run *run) {
  nn_report report = nn_run_report(run);
  const char *fields[] = {
      "outcome",           "converged",        "stalled",    "steps",  "error",
      "reached.threshold", "lowest.threshold", "rejections", "shocks", "clamped.pivots",
      "fallbacks",         "checked_steps",    "bound_used", ""};
  double numbers[] = {
      report.steps,         report.error,     report.reached_threshold, report.lowest_threshold,
      report.rejections,    report.shocks,    report.clamped_pivots,    report.fallbacks,
      report.checked_steps, report.bound_used};
  SEXP list = PROTECT(Rf_mkNamed(VECSXP, fields));
  SET_VECTOR_ELT(list, 0, Rf_mkString(nn_outcome_name(report.outcome)));
  SET_VECTOR_ELT(list, 1, Rf_ScalarLogical(report.converged));
  SET_VECTOR_ELT(list, 2, Rf_ScalarLogical(report.stalled));
  for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
    SET_VECTOR_ELT(list, (R_xlen_t)i + 3, Rf_ScalarReal(numbers[i]));
  UNPROTECT(1);
  return list;
}

/* Advances every run, and gives the first one's report. */
SEXP trainer_advance(SEXP handle, SEXP steps, SEXP threads) {
  const trainer *self = unwrap(handle);
  nn_message message;
  nn_status status = nn_train(self->network, self->runs, self->run_count, Rf_asReal(steps),
                              (size_t)Rf_asInteger(threads), &message);
  raise_failure(status, &message, self->jump);
  return self->run_count > 0 ? report_run(self->runs[0]) : R_NilValue;
}

static SEXP record_run(const trainer *self, const nn_run *run) {
  const char *fields[] = {"report", "weights", "state", "trace", ""};
  SEXP record = PROTECT(Rf_mkNamed(VECSXP, fields));
  SET_VECTOR_ELT(record, 0, report_run(run));
  SET_VECTOR_ELT(record, 1,
                 copy_doubles(nn_run_weights(run), nn_layout_weight_count(self->layout)));
  if (!nn_run_report(run).converged) {
    R_xlen_t size = (R_xlen_t)nn_run_state_size(run);
    nn_run_save(run, REAL(SET_VECTOR_ELT(record, 2, Rf_allocVector(REALSXP, size))));
  }
  if (self->settings.trace != NN_NO_TRACE) {
    size_t rows, columns;
    const double *trace = nn_run_trace(run, &rows, &columns);
    SET_VECTOR_ELT(record, 3, copy_doubles(trace, rows * columns));
  }
  UNPROTECT(1);
  return record;
}

SEXP trainer_runs(SEXP handle) {
  const trainer *self = unwrap(handle);
  SEXP records = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)self->run_count));
  for (size_t i = 0; i < self->run_count; i++)
    SET_VECTOR_ELT(records, (R_xlen_t)i, record_run(self, self->runs[i]));
  UNPROTECT(1);
  return records;
}

static nn_summary describe(const trainer *self, SEXP weights, double *generalized) {
  double *outputs = (double *)R_alloc(self->rows * self->outputs, sizeof *outputs);
  nn_summary summary;
  nn_message message;
  nn_status status = nn_describe(self->network, checked_weights(self, weights), outputs,
                                 generalized, &summary, &message);
  raise_failure(status, &message, self->jump);
  return summary;
}

SEXP trainer_errors(SEXP handle, SEXP weights) {
  nn_summary summary = describe(unwrap(handle), weights, NULL);
  const char *fields[] = {"error", "aic", "bic", "saturated", ""};
  SEXP errors = PROTECT(Rf_mkNamed(VECSXP, fields));
  SET_VECTOR_ELT(errors, 0, Rf_ScalarReal(summary.error));
  SET_VECTOR_ELT(errors, 1, Rf_ScalarReal(summary.aic));
  SET_VECTOR_ELT(errors, 2, Rf_ScalarReal(summary.bic));
  SET_VECTOR_ELT(errors, 3, Rf_ScalarLogical(summary.saturated));
  UNPROTECT(1);
  return errors;
}

SEXP trainer_generalized(SEXP handle, SEXP weights) {
  const trainer *self = unwrap(handle);
  R_xlen_t count = (R_xlen_t)(self->rows * self->inputs * self->outputs);
  SEXP generalized = PROTECT(Rf_allocVector(REALSXP, count));
  describe(self, weights, REAL(generalized));
  UNPROTECT(1);
  return generalized;
}

/* A trainer's runs: loads them, advances them, and hands them back as lists. */
#include <math.h>

#include "r_trainer.h"

size_t thread_number(SEXP threads) { return (size_t)fmin(Rf_asReal(threads), NN_MAX_THREADS); }

/* Replaces the runs. Those that have a state go on from it. Gives the starts, in the data's units.
 */
SEXP trainer_load(SEXP handle, SEXP runs) {
  trainer *self = unwrap(handle);
  nn_trainer *network = network_of(self);
  drop_runs(self);
  self->runs = R_Calloc((size_t)Rf_xlength(runs), nn_run *);
  self->run_count = (size_t)Rf_xlength(runs);
  SEXP starts = PROTECT(Rf_allocVector(VECSXP, Rf_xlength(runs)));
  for (R_xlen_t i = 0; i < Rf_xlength(runs); i++) {
    SEXP run = VECTOR_ELT(runs, i), state = list_element(run, "state");
    SEXP given = PROTECT(Rf_coerceVector(list_element(run, "start"), REALSXP));
    SEXP start = copy_doubles(checked_weights(self, given), (size_t)Rf_xlength(given));
    SET_VECTOR_ELT(starts, i, start);
    UNPROTECT(1);
    bool is_drawn = Rf_asLogical(list_element(run, "is_drawn")) == TRUE;
    nn_message message;
    nn_status status = nn_trainer_begin(network, REAL(start), is_drawn, &self->runs[i], &message);
    if (status == NN_OK && !Rf_isNull(state))
      status = nn_run_restore(self->runs[i], REAL_RO(state), (size_t)Rf_xlength(state), &message);
    raise_failure(status, &message, self->jump);
  }
  UNPROTECT(1);
  return starts;
}

static SEXP list_report(nn_report report) {
  const char *fields[] = {"outcome",
                          "cause",
                          "converged",
                          "usable",
                          "resumable",
                          "steps",
                          "error",
                          "reached.threshold",
                          "aic",
                          "bic",
                          "validation.error",
                          "best.step",
                          "lowest.threshold",
                          "rejections",
                          "shocks",
                          "clamped.pivots",
                          "fallbacks",
                          "checked_steps",
                          "bound_used",
                          ""};
  double numbers[] = {report.steps,
                      report.error,
                      report.reached_threshold,
                      report.aic,
                      report.bic,
                      report.validation_error,
                      report.best_step,
                      report.lowest_threshold,
                      report.rejections,
                      report.shocks,
                      report.clamped_pivots,
                      report.fallbacks,
                      report.checked_steps,
                      report.bound_used};
  bool flags[] = {report.converged, report.usable, report.resumable};
  SEXP list = PROTECT(list_of_numbers(fields, 5, numbers));
  SET_VECTOR_ELT(list, 0, Rf_mkString(nn_outcome_name(report.outcome)));
  SET_VECTOR_ELT(list, 1, Rf_mkString(nn_cause_name(report.cause)));
  for (int i = 0; i < 3; i++) SET_VECTOR_ELT(list, i + 2, Rf_ScalarLogical(flags[i]));
  UNPROTECT(1);
  return list;
}

/* Advances every run, and gives the first one's report. */
SEXP trainer_advance(SEXP handle, SEXP steps, SEXP threads) {
  trainer *self = unwrap(handle);
  nn_message message;
  nn_status status = nn_train(network_of(self), self->runs, self->run_count, Rf_asReal(steps),
                              thread_number(threads), &message);
  raise_failure(status, &message, self->jump);
  return self->run_count > 0 ? list_report(nn_run_report(self->runs[0])) : R_NilValue;
}

/* The trace's rows, one after another, and the names of its columns before any weights. */
static SEXP copy_trace(const trainer *self, const nn_run *run) {
  size_t rows, columns, named = 0;
  nn_run_trace(run, &rows, &columns);
  while (nn_run_trace_column(run, named)) named++;
  SEXP trace = PROTECT(Rf_allocVector(REALSXP, (R_xlen_t)(rows * columns)));
  nn_trainer_trace(self->network, run, REAL(trace));
  SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)named));
  for (size_t i = 0; i < named; i++)
    SET_STRING_ELT(names, (R_xlen_t)i, Rf_mkChar(nn_run_trace_column(run, i)));
  Rf_setAttrib(trace, Rf_install("columns"), names);
  UNPROTECT(2);
  return trace;
}

static SEXP record_run(const trainer *self, const nn_run *run) {
  const char *fields[] = {"report", "weights", "state", "trace", "outputs", ""};
  SEXP record = PROTECT(Rf_mkNamed(VECSXP, fields));
  nn_report report = nn_run_report(run);
  R_xlen_t count = (R_xlen_t)nn_layout_weight_count(self->problem.layout);
  double *weights = REAL(SET_VECTOR_ELT(record, 1, Rf_allocVector(REALSXP, count)));
  if (report.resumable) {
    R_xlen_t size = (R_xlen_t)nn_run_state_size(run);
    nn_run_save(run, REAL(SET_VECTOR_ELT(record, 2, Rf_allocVector(REALSXP, size))));
  }
  if (self->settings.trace != NN_NO_TRACE) SET_VECTOR_ELT(record, 3, copy_trace(self, run));
  double *outputs = NULL;
  if (report.usable) {
    SEXP matrix = Rf_allocMatrix(REALSXP, (int)self->problem.rows, (int)self->outputs);
    outputs = REAL(SET_VECTOR_ELT(record, 4, matrix));
  }
  nn_message message;
  nn_status status = nn_trainer_finish(self->network, run, weights, outputs, &report, &message);
  raise_failure(status, &message, self->jump);
  SET_VECTOR_ELT(record, 0, list_report(report));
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

/* `outcomes` and `causes` are numbers from 0. Gives the text of each warning that is due. */
SEXP word_warnings(SEXP outcomes, SEXP causes, SEXP steps, SEXP reached) {
  R_xlen_t count = Rf_xlength(outcomes);
  nn_ending *endings = (nn_ending *)R_alloc((size_t)count, sizeof *endings);
  for (R_xlen_t i = 0; i < count; i++) {
    endings[i] = (nn_ending){(nn_outcome)INTEGER_ELT(outcomes, i), (nn_cause)INTEGER_ELT(causes, i),
                             REAL_ELT(steps, i), REAL_ELT(reached, i)};
  }
  SEXP texts = PROTECT(Rf_allocVector(STRSXP, 2));
  nn_message text;
  for (int kind = NN_WARN_CONVERGENCE; kind <= NN_WARN_QUALITY; kind++) {
    if (nn_warning((nn_warning_kind)kind, endings, (size_t)count, &text))
      SET_STRING_ELT(texts, kind, Rf_mkChar(text.text));
  }
  UNPROTECT(1);
  return texts;
}

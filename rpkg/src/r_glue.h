/* The glue between R and the core. The R code checks what users pass; this only checks the types
 * and lengths that memory safety depends on. */
#ifndef R_GLUE_H
#define R_GLUE_H

#define R_NO_REMAP
#define STRICT_R_HEADERS
#define USE_FC_LEN_T
#include <R.h>
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#include "core/neuralnet_core.h"

/* ---- r_values.c ---- */

SEXP list_element(SEXP list, const char *name); /* NULL where there is none */
const char *list_string(SEXP list, const char *name);
const double *doubles_or_null(SEXP vector);
SEXP copy_doubles(const double *values, size_t count);
/* A list of `fields`, which end with "". Those from `first` on take the `numbers`. */
SEXP list_of_numbers(const char **fields, size_t first, const double *numbers);
/* Views a double matrix, or a list of double vectors. `pointers` has room for `columns`. */
nn_table view_table(SEXP data, size_t rows, size_t columns, const double **pointers);
nn_table view_matrix(SEXP matrix); /* lasts until the call returns to R */
SEXP find_non_finite(SEXP matrix);

/* ---- r_host.c: what the core borrows from R ---- */

typedef struct {
  SEXP function;
  SEXP jump; /* a continuation token, which holds the error or interrupt that stopped the core */
} r_closure;

typedef struct {
  r_closure hidden, output, loss;
} r_closures;

/* Sets the problem's activations, arithmetic and poll. `functions` and `jump` must outlive it. */
void lend_host(nn_problem *problem, r_closures *closures, SEXP functions, SEXP findings, SEXP jump);
void lend_loss(nn_problem *problem, r_closures *closures, SEXP loss, SEXP jump);
SEXP probe_host(void);
/* Turns a failure into an R error, or resumes the jump that stopped the core. */
void raise_failure(nn_status status, const nn_message *message, SEXP jump);

/* ---- r_settings.c ---- */

void read_settings(SEXP list, nn_settings *settings);
SEXP core_names(void);
SEXP describe_outcome(SEXP outcome);
SEXP algorithm_options(SEXP algorithm);
SEXP default_threads(void);

/* ---- r_trainer.c ---- */

SEXP trainer_open(SEXP job, SEXP findings);
SEXP trainer_close(SEXP handle);
SEXP trainer_layout(SEXP handle);
SEXP trainer_starts(SEXP handle, SEXP startweights);
SEXP trainer_hold_out(SEXP handle, SEXP share, SEXP seed);
SEXP trainer_traits(SEXP handle);
SEXP trainer_errors(SEXP handle, SEXP weights);
SEXP trainer_generalized(SEXP handle, SEXP weights);

/* ---- r_runs.c ---- */

SEXP trainer_load(SEXP handle, SEXP runs);
SEXP trainer_advance(SEXP handle, SEXP steps, SEXP threads);
SEXP trainer_runs(SEXP handle);
SEXP word_warnings(SEXP outcomes, SEXP causes, SEXP steps, SEXP reached);

/* ---- r_search.c ---- */

SEXP default_recipe(SEXP inputs, SEXP targets, SEXP case_weights);
SEXP trainer_search(SEXP handle, SEXP plan, SEXP threads);

/* ---- r_model.c ---- */

SEXP name_weights(SEXP sizes, SEXP labels, SEXP part);
SEXP class_shares(SEXP outputs);
SEXP best_classes(SEXP outputs);

/* ---- r_compare.c ---- */

SEXP share_of_ascents(SEXP steps, SEXP errors, SEXP rejections);
SEXP targets_are_classes(SEXP targets);
SEXP test_score(SEXP outputs, SEXP targets, SEXP are_classes);
SEXP compare_pairs(SEXP baseline, SEXP scores, SEXP comparisons);

/* ---- r_covariance.c ---- */

SEXP trainer_covariance(SEXP handle, SEXP weights);

/* ---- r_deferred.c ---- */

SEXP deferred_matrix(SEXP recipe, SEXP dim, SEXP dimnames, SEXP saves_recipe);
void register_deferred_class(DllInfo *library);

/* ---- r_predict.c ---- */

SEXP predict_layers(SEXP weights, SEXP inputs, SEXP functions, SEXP all_layers, SEXP findings);

/* ---- r_model_file.c ---- */

SEXP model_text_damage(SEXP bytes);
SEXP model_damage(SEXP parsed);
SEXP is_regular_file(SEXP path);

#endif

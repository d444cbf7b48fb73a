#include "r_glue.h"

#include <R_ext/Visibility.h>

/* The cast goes through void (*)(void), the one function type that is compatible with all. */
#define ROUTINE(name, arguments) {#name, (DL_FUNC)(void (*)(void))name, arguments}

static const R_CallMethodDef routines[] = {
    ROUTINE(algorithm_options, 1),   ROUTINE(compare_pairs, 3),
    ROUTINE(share_of_ascents, 3),    ROUTINE(targets_are_classes, 1),
    ROUTINE(test_score, 3),          ROUTINE(core_names, 0),
    ROUTINE(default_threads, 0),     ROUTINE(find_non_finite, 1),
    ROUTINE(predict_layers, 5),      ROUTINE(trainer_advance, 3),
    ROUTINE(trainer_close, 1),       ROUTINE(trainer_errors, 2),
    ROUTINE(trainer_layout, 1),      ROUTINE(trainer_load, 2),
    ROUTINE(default_recipe, 3),      ROUTINE(trainer_search, 3),
    ROUTINE(trainer_hold_out, 3),    ROUTINE(trainer_traits, 1),
    ROUTINE(word_warnings, 4),       ROUTINE(name_weights, 3),
    ROUTINE(class_shares, 1),        ROUTINE(best_classes, 1),
    ROUTINE(describe_outcome, 1),    ROUTINE(trainer_open, 2),
    ROUTINE(trainer_runs, 1),        ROUTINE(trainer_starts, 2),
    ROUTINE(trainer_generalized, 2), ROUTINE(deferred_matrix, 4),
    ROUTINE(is_regular_file, 1),     ROUTINE(model_damage, 1),
    ROUTINE(model_text_damage, 1),   ROUTINE(probe_host, 0),
    ROUTINE(trainer_covariance, 2),  {NULL, NULL, 0}};

attribute_visible void R_init_neuralnetc(DllInfo *library) {
  R_registerRoutines(library, NULL, routines, NULL, NULL);
  register_deferred_class(library);
  R_useDynamicSymbols(library, FALSE);
  R_forceSymbols(library, TRUE);
}

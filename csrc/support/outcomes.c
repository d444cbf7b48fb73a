/* How a run can end. */
#include "base.h"

static const nn_outcome_traits outcomes[] = {
    [NN_RUNNING] = {.name = "running"},
    [NN_THRESHOLD] = {.name = "threshold", .converged = true, .usable = true},
    [NN_TOLERANCE] = {.name = "tolerance", .converged = true, .usable = true},
    [NN_STEPMAX] = {.name = "stepmax", .resumable = true},
    [NN_BRACKETED] = {.name = "bracketed"},
    [NN_NON_FINITE] = {.name = "non-finite"},
    [NN_VALIDATION] = {.name = "validation", .converged = true, .usable = true},
    [NN_BUDGET] = {.name = "budget", .usable = true, .resumable = true},
};

const nn_outcome_traits *nn_outcome_traits_of(size_t outcome) {
  return outcome < NN_COUNT(outcomes) ? &outcomes[outcome] : NULL;
}

const char *nn_outcome_name(size_t outcome) {
  return outcome < NN_COUNT(outcomes) ? outcomes[outcome].name : NULL;
}

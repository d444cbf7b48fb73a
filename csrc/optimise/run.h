#ifndef NN_RUN_H
#define NN_RUN_H

#include "rules/rule.h"
#include "trace.h"

/* What is known of a point besides its gradient. */
typedef struct {
  double error;            /* NaN where nobody needs it */
  double penalty;          /* what is minimised is the sum of the two */
  double worst_miss;       /* the largest |output - target| */
  double validation_error; /* read only by a run that validates */
} nn_evaluation;

/* An earlier point, which may become the run's result: the best on the validation rows, the lowest
 * of a line search, or the last at which a caller's objective was finite. */
typedef struct {
  double *weights, *gradient; /* NULL in a run that keeps none */
  double step;                /* 0 until there is one */
  double error, validation_error;
} nn_kept_point;

typedef struct {
  bool validates;
  bool is_told; /* its objective is the caller's */
} nn_run_kind;

struct nn_run {
  nn_arena arena;
  nn_settings settings;
  const nn_rule *rule;
  nn_run_kind kind;
  size_t weight_count;
  double *weights;     /* all of them, the fixed ones too */
  uint32_t *positions; /* of the free ones */
  nn_rule_state state;
  nn_trace trace;
  nn_outcome outcome;
  double reached_threshold, lowest_threshold, lowest_error;
  nn_kept_point kept;
  bool ended_at_kept, out_of_steps;
  /* All weights at the last step that was a power of two, to tell if the error is still falling. */
  double *checkpoint, checkpoint_step;
  void *evaluator; /* in `arena`: whatever the one who evaluates this run keeps of it */
  struct {
    double fallbacks, checked_steps, bound_used;
  } passes; /* that one's counts, for the report */
};

/* nn_run_create, for settings that have been checked. */
nn_status nn_run_new(const nn_settings *settings, nn_run_kind kind, size_t weight_count,
                     const double *start, const bool *fixed, nn_run **run, nn_message *message);

/* Copies the free weights' entries of a vector over all weights, and back. */
void nn_run_gather(const nn_run *run, const double *all, double *free);
void nn_run_scatter(const nn_run *run, const double *free, double *all);
/* max|g| of `state.gradient`, or NaN if it holds one. */
double nn_run_steepest(const nn_run *run);
/* Whether the evaluation in `state.gradient` will be the run's last or be traced. */
bool nn_run_will_report(const nn_run *run);
/* Counts the evaluation in `state.gradient`, and either ends the run or moves the weights. */
void nn_run_step(nn_run *run, nn_evaluation evaluation);
/* Where the numbers of a field of the rule's own state are. */
double *nn_run_field(const nn_run *run, const nn_state_field *field, size_t *length);

#endif

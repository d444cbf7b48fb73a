/* The training core shared by the R and Python packages.
 *
 * Ownership: the caller owns every array it passes. The core keeps a pointer only where a comment
 * says "borrowed". What a *_create function returns is released by its *_free, which accepts NULL.
 *
 * Threads: there is no global state. One object serves one call at a time, and different objects
 * may be used from different threads. Callbacks run on the calling thread alone, and must return:
 * they may not longjmp through the core. Threads that a call starts are joined before it returns.
 *
 * Weights: a layer is a column-major (inputs + 1) x units matrix with the bias in its first row,
 * and a weight vector is the layers in order. Matrices that the core fills are column-major.
 *
 * cffi reads this file without its preprocessor lines, so constants are enums. */
#ifndef NEURALNET_CORE_H
#define NEURALNET_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NN_VERSION "0.2.0"
const char *nn_version(void);

/* ---- Errors and limits ---- */

typedef enum {
  NN_OK,
  NN_INVALID,   /* bad input */
  NN_NO_MEMORY, /* an allocation failed */
  NN_STOPPED,   /* a callback asked to stop; the front knows why */
  NN_UNSOUND    /* the checking mode found the fast pass outside its error bound */
} nn_status;

/* Says why a call failed. Arguments are named as in R and quoted: 'learningrate.limit'. */
typedef struct {
  char text[1000];
} nn_message;

enum {
  NN_MAX_WEIGHTS = 10000000,
  NN_MAX_HIDDEN_LAYERS = 1000,
  NN_MAX_REPETITIONS = 1000000,
  NN_MAX_WEIGHTS_OF_ALL_REPETITIONS = 100000000,
  NN_MAX_ROWS = 2147483647,
  NN_MAX_THREADS = 256
};

/* ---- Names. Each list gives NULL past its end. ---- */

typedef enum {
  NN_LINEAR,
  NN_LOGISTIC,
  NN_TANH,
  NN_RELU,
  NN_SOFTPLUS,
  NN_SOFTMAX, /* outputs only */
  NN_CUSTOM
} nn_activation_kind;
typedef enum { NN_SSE, NN_CE, NN_CUSTOM_LOSS } nn_loss_kind;

typedef enum {
  NN_RUNNING,
  NN_THRESHOLD, /* converged: max|g| is at most the threshold */
  NN_TOLERANCE, /* converged: every output is within the option `tolerance` of its target */
  NN_STEPMAX,
  NN_BRACKETED, /* ARCprop's Case II */
  NN_NON_FINITE,
  NN_VALIDATION, /* converged: the error of the held-out rows has stopped falling */
  NN_BUDGET      /* ended short of the threshold, which the option `at_stepmax` allows */
} nn_outcome;

typedef struct {
  const char *name;
  bool converged;
  bool usable;    /* as a model: fronts list it among a fit's weights */
  bool resumable; /* fronts keep its state */
} nn_outcome_traits;

typedef struct {
  const char *name, *onnx_operator;
  double lowest, highest;
  bool in_neuralnet, is_elementwise;
} nn_activation_traits;

/* Why a run failed or, from NN_OUT_OF_RANGE on, what is wrong with its model. */
typedef enum {
  NN_NO_CAUSE,
  NN_STALLED,
  NN_NO_STEP_HELPS,
  NN_OVERFLOW,
  NN_UNDEFINED_ERROR,
  NN_RATE_TOO_HIGH,
  NN_UNSCALED_INPUTS,
  NN_UNSCALED_RESPONSE,
  NN_FLAT_ERROR,
  NN_STILL_FALLING,
  NN_OUT_OF_RANGE,
  NN_SATURATED_BY_INPUTS,
  NN_SATURATED_BY_RESPONSE,
  NN_SATURATED,
  NN_WORSE_THAN_MEAN,
  NN_CAUSE_COUNT
} nn_cause;

const nn_outcome_traits *nn_outcome_traits_of(size_t outcome);
const nn_activation_traits *nn_activation_traits_of(size_t kind); /* the built-in ones only */
const char *nn_cause_name(size_t cause);
const char *nn_activation_name(size_t kind); /* the built-in ones only */
const char *nn_loss_name(size_t kind);       /* the built-in ones only */
const char *nn_outcome_name(size_t outcome);
const char *nn_algorithm_name(size_t index);
const char *nn_kernel_name(size_t index); /* the instruction sets of this processor, best first */

/* ---- Settings ---- */

typedef enum { NN_NO_TRACE, NN_TRACE, NN_TRACE_WEIGHTS } nn_trace_kind;
enum { NN_OPTION_SLOTS = 32 };

typedef struct {
  size_t algorithm; /* its index in nn_algorithm_name */
  double threshold;
  double stepmax;
  double rate_min, rate_max;        /* learningrate.limit */
  double factor_minus, factor_plus; /* learningrate.factor */
  double learningrate;              /* NaN where the user gave none */
  double decay;
  double scale;      /* 0 or 1 */
  double trace;      /* an nn_trace_kind */
  bool track_lowest; /* keep nn_report.lowest_threshold, for lifesign; costs a little time */
  double options[NN_OPTION_SLOTS]; /* set through nn_settings_set */
} nn_settings;

/* An entry of `control`. */
typedef struct {
  const char *name;
  const char *help;
  const char *choices[6]; /* ends with NULL, the default first; empty for a number */
  double initial;         /* a number's default */
} nn_option;

/* Fills in the defaults, which are neuralnet's. */
nn_status nn_settings_init(nn_settings *settings, const char *algorithm, nn_message *message);
/* Sets a numeric argument by its name in R. nn_settings_check judges its value. */
nn_status nn_settings_argument(nn_settings *settings, const char *name, const double *values,
                               size_t count, nn_message *message);
/* Lists the options of the settings' algorithm. */
const nn_option *nn_settings_option(const nn_settings *settings, size_t index);
/* Sets an option to `choice`, or to `number` where `choice` is NULL. */
nn_status nn_settings_set(nn_settings *settings, const char *name, double number,
                          const char *choice, nn_message *message);
/* Outside neuralnet's algorithms, it also refuses an argument that would have no effect. */
nn_status nn_settings_check(const nn_settings *settings, nn_message *message);

/* ---- Layout: a network's shape, its fixed weights and its starts ---- */

typedef struct nn_layout nn_layout;

/* Counts arrive as the user's doubles, and are checked here. A lone 0 in `hidden`, or an empty
 * `hidden`, means no hidden layer, and a fraction of a unit is cut off. Refuses whatever is past a
 * limit before allocating for it. */
nn_status nn_layout_create(size_t inputs, const double *hidden, size_t hidden_count, size_t outputs,
                           double repetitions, nn_layout **layout, nn_message *message);
void nn_layout_free(nn_layout *layout);

/* Fixes weights, once. `exclude` holds `count` flat positions from 1 or, with `triples`, a
 * column-major count x 3 matrix of layer, from and to. The first `constant_count` of them are fixed
 * at `constants`, in the order given, and the others at 0. A weight may be named twice. */
nn_status nn_layout_exclude(nn_layout *layout, const double *exclude, size_t count, bool triples,
                            const double *constants, size_t constant_count, nn_message *message);

size_t nn_layout_layer_count(const nn_layout *layout);  /* weight matrices */
const size_t *nn_layout_sizes(const nn_layout *layout); /* inputs, hidden layers, outputs */
size_t nn_layout_weight_count(const nn_layout *layout);
size_t nn_layout_free_count(const nn_layout *layout);
const bool *nn_layout_fixed(const nn_layout *layout); /* one flag a weight */

typedef enum { NN_NAME_WHOLE, NN_NAME_FROM, NN_NAME_TO } nn_name_part;
/* Writes each weight's name, as "a.to.1layhid1", or one end of it, each ended by a NUL. Returns the
 * size that they need. */
size_t nn_weight_names(const nn_layout *layout, const char *const *inputs,
                       const char *const *outputs, nn_name_part part, char *text, size_t size);

/* Counts the repetitions, at most all, that `startweights` (`length` values, 0 for none) starts. It
 * may list free weights only, or all of them with anything at the fixed ones. */
nn_status nn_layout_count_starts(const nn_layout *layout, const double *startweights, size_t length,
                                 size_t *covered, nn_message *message);
/* Writes a whole weight vector for each repetition to `starts`. `normals` has
 * (repetitions - covered) x free count draws, for those that `startweights` leaves out. */
void nn_layout_fill_starts(const nn_layout *layout, const double *startweights, size_t length,
                           const double *normals, double *starts);

/* ---- Model files (docs/model-file.md). A failure's message is a clause, with no full stop. ----
 */

enum { NN_MODEL_FILE_VERSION = 2 };

/* Checks a file's bytes, after any byte order mark, before a JSON library parses them. */
nn_status nn_model_text_check(const char *file, size_t size, nn_message *message);

/* What each kind of value takes from a document's numbers and texts. */
typedef enum {
  NN_NULL,
  NN_FALSE,
  NN_TRUE,
  NN_NUMBER,  /* a number */
  NN_TEXT,    /* a text */
  NN_NUMBERS, /* a list of numbers alone, not empty: its length, then the numbers */
  NN_LIST,    /* its length; its items follow */
  NN_OBJECT   /* its length; its members follow, and each first takes a text as its key */
} nn_value_kind;

/* Parsed JSON, with its values in the order of the file. No pointer is NULL. */
typedef struct {
  const uint8_t *kinds; /* an nn_value_kind for each value */
  size_t value_count;
  const double *numbers;
  size_t number_count;
  const char *texts; /* in UTF-8, each ended by a NUL */
  size_t text_size;
} nn_document;

/* Names the first damaged field. A front can read a document that passes with no checks. */
nn_status nn_model_check(const nn_document *document, nn_message *message);

/* ---- Runs: one repetition in neuralnet's loop ---- */

typedef struct nn_run nn_run;

typedef struct {
  nn_outcome outcome;
  bool converged, usable, resumable;
  nn_cause cause; /* complete only from nn_trainer_finish, as are aic and bic */
  double aic, bic;
  double validation_error, best_step; /* NaN without held-out rows */
  double steps;                       /* evaluations so far */
  /* On a network these two are final once the run has ended; before, the error may be NaN. */
  double error, reached_threshold;
  double lowest_threshold; /* lifesign's "min thresh"; needs track_lowest */
  double rejections, shocks, clamped_pivots;
  /* Since the run was created or restored: */
  double fallbacks;     /* steps before the last that the fast pass left to the exact pass */
  double checked_steps; /* steps on which the checking mode compared the two passes */
  double bound_used;    /* the largest share of its bound that a checked gradient was off by */
} nn_report;

/* A run on the caller's own objective. Copies all it is given. `fixed` may be NULL. */
nn_status nn_run_create(const nn_settings *settings, size_t weight_count, const double *start,
                        const bool *fixed, nn_run **run, nn_message *message);
void nn_run_free(nn_run *run);
nn_report nn_run_report(const nn_run *run);
/* The point to evaluate next or, once the run has ended, its result. The address never changes. */
const double *nn_run_weights(const nn_run *run);
/* The gradient last seen, or at the result once the run has ended; 0 at fixed weights. */
void nn_run_gradient(const nn_run *run, double *gradient);

/* Takes one step on the caller's own objective, given its value and gradient at nn_run_weights. A
 * run that meets a value that is not finite backs off if its rule can, or ends at the point before.
 */
nn_outcome nn_run_tell(nn_run *run, double error, const double *gradient);

/* The trace is row-major: the columns of nn_run_trace_column and then, if asked for, every weight.
 * Events are running totals. When it fills, every other row goes, so the rows stay evenly spaced;
 * the run's last step is always there. */
const double *nn_run_trace(const nn_run *run, size_t *rows, size_t *columns);
const char *nn_run_trace_column(const nn_run *run, size_t index); /* NULL past the last */

/* An ended run's whole state, trace included, as doubles led by a format version. */
size_t nn_run_state_size(const nn_run *run);
void nn_run_save(const nn_run *run, double *state);
/* Loads a state into a new run that has the saved one's settings and fixed weights. If the saved
 * run ended at a smaller stepmax, this one goes on as if it had never stopped. */
nn_status nn_run_restore(nn_run *run, const double *state, size_t size, nn_message *message);

/* ---- Networks ---- */

/* Fortran's dgemm and dgemv, with the hidden lengths of their character arguments. */
typedef void (*nn_dgemm)(const char *, const char *, const int *, const int *, const int *,
                         const double *, const double *, const int *, const double *, const int *,
                         const double *, double *, const int *, size_t, size_t);
typedef void (*nn_dgemv)(const char *, const int *, const int *, const double *, const double *,
                         const int *, const double *, const int *, const double *, double *,
                         const int *, size_t);

typedef enum {
  NN_MATPROD_BUILT_IN, /* rounds as the reference BLAS does, and needs none */
  NN_MATPROD_DEFAULT,  /* the others are R's options(matprod =) */
  NN_MATPROD_DEFAULT_SIMD,
  NN_MATPROD_BLAS,
  NN_MATPROD_INTERNAL
} nn_matprod;

/* Ways in which a host's arithmetic may not be what the core expects. */
typedef enum {
  NN_LINEAR_EXP,
  NN_OWN_EXP,
  NN_OWN_TANH,
  NN_OWN_LOG,
  NN_SHORT_SUMS,
  NN_OWN_LOOPS,
  NN_OWN_PRODUCTS,
  NN_UNUSUAL_EXP,
  NN_ROUGH_EXP,
  NN_ROUGH_TANH,
  NN_UNUSUAL_ROUNDING,
  NN_FINDING_COUNT
} nn_finding;
typedef struct {
  const char *name, *meaning;
} nn_finding_traits;
const nn_finding_traits *nn_finding_traits_of(size_t finding); /* NULL past the last */

/* A column-major matrix, or none if `values` is NULL. */
typedef struct {
  const double *values;
  size_t rows, columns;
} nn_operand;

/* How the host rounds. All zeros equal R before 4.6 on the reference BLAS. */
typedef struct {
  nn_matprod matprod;
  nn_dgemm dgemm;
  nn_dgemv dgemv;
  /* Calls base R's function of that name on x and any y, and writes the `count` results to `out`,
   * which may be x's memory. Returns false to stop the call (NN_STOPPED). */
  bool (*ask)(void *context, const char *function, nn_operand x, nn_operand y, double *out,
              size_t count);
  void *context;
  bool found[NN_FINDING_COUNT];
} nn_arithmetic;

/* Fills in `found`, given the other fields. A front keeps the answer for each matprod. */
nn_status nn_probe_host(nn_arithmetic *host, nn_message *message);

/* Callbacks take whole column-major matrices, and return false to stop the call (NN_STOPPED). */
typedef struct {
  nn_activation_kind kind;
  /* For NN_CUSTOM: replaces each value by its activation, and fills `slopes` unless it is NULL. */
  bool (*apply)(void *context, double *values, double *slopes, size_t rows, size_t columns);
  void *context;
} nn_activation;

typedef struct {
  nn_loss_kind kind;
  /* For NN_CUSTOM_LOSS: gives each element's error in `terms`, or `slopes`; the other is NULL. */
  bool (*apply)(void *context, const double *outputs, const double *targets, double *terms,
                double *slopes, size_t rows, size_t columns);
  void *context;
} nn_loss;

typedef struct nn_table_view nn_table_view;

/* Element (i, j) is columns[j][i * stride], so that neither data frames nor row-major arrays need
 * a copy. The layout says how many columns there are. */
typedef struct {
  const double *const *columns;
  ptrdiff_t stride;
  /* Inputs may be compressed sparse rows instead, with ascending indices in each row. */
  const double *values;
  const int64_t *row_starts;
  const int32_t *column_indices;
  const nn_table_view *view; /* the core's own; callers leave it NULL */
} nn_table;

typedef struct {
  const nn_layout *layout;
  nn_activation hidden, output;
  nn_loss loss;
  nn_arithmetic arithmetic;
  size_t rows;
  nn_table inputs, targets;
  const double *case_weights; /* NULL, or a factor for each row's error */
  const bool
      *held_out; /* NULL, or flags the rows that stop training early and take no part in it */
  /* Optional. Called about every 50 ms during long work; returns false to stop it. */
  bool (*poll)(void *context);
  void *poll_context;
} nn_problem;

/* Finds the first NaN or infinity, column by column, so that a front can name it. */
bool nn_find_non_finite(nn_table table, size_t rows, size_t columns, size_t *row, size_t *column);

/* Flags a share of the rows, stratified by class. `seed` is a standard normal draw. Reads only the
 * problem's layout, rows, targets and case weights. */
nn_status nn_hold_out(const nn_problem *problem, double share, double seed, bool *held_out,
                      nn_message *message);

/* These two read outputs, in the order of the classes, as scores. A lone output scores the second
 * of two classes. Shares follow Luce's rule, once scores are cut off at 0. */
void nn_class_shares(nn_table outputs, size_t rows, size_t columns, double *shares);
/* From 0, and the first of ties; -1 for a row with a NaN. */
void nn_best_classes(nn_table outputs, size_t rows, size_t columns, int32_t *classes);

/* Applies `weights` to the problem's inputs, which may be non-finite; targets and loss are unused.
 * `layers` has a rows x units matrix for each layer to fill, or NULL for those not wanted. */
nn_status nn_predict(const nn_problem *problem, const double *weights, double *const *layers,
                     nn_message *message);

typedef struct nn_trainer nn_trainer;

/* Copies the two structs; all that the problem points to is borrowed. Where the fit uses anything
 * that neuralnet lacks, the host's arithmetic is set aside, so that every host gives the same
 * bytes. */
nn_status nn_trainer_create(const nn_problem *problem, const nn_settings *settings,
                            nn_trainer **trainer, nn_message *message);
void nn_trainer_free(nn_trainer *trainer);

bool nn_trainer_has_binary_targets(const nn_trainer *trainer);
/* False if the fit uses anything that neuralnet lacks. It should then predict with all-zero
 * nn_arithmetic too. */
bool nn_trainer_in_neuralnet(const nn_trainer *trainer);

/* Creates a run. `start` is in the data's units or, with `is_drawn`, holds standard normal draws;
 * it is then replaced by the start in the data's units. */
nn_status nn_trainer_begin(nn_trainer *trainer, double *start, bool is_drawn, nn_run **run,
                           nn_message *message);
/* Gives an ended run's weights and error in the data's units, the error without the penalty, and
 * its diagnosis. `outputs` is NULL or rows x outputs. */
nn_status nn_trainer_finish(nn_trainer *trainer, const nn_run *run, double *weights,
                            double *outputs, nn_report *report, nn_message *message);
/* Copies nn_run_trace, with any weights in the data's units. */
void nn_trainer_trace(const nn_trainer *trainer, const nn_run *run, double *trace);

/* What is minimised, and its gradient (0 at fixed weights), for the caller's own optimiser. The
 * trainer has no `scale`, and an algorithm that neuralnet lacks. */
nn_status nn_trainer_evaluate(nn_trainer *trainer, const double *weights, double *error,
                              double *gradient, nn_message *message);

typedef struct {
  nn_outcome outcome;
  nn_cause cause;
  double steps, reached_threshold;
} nn_ending;
typedef enum { NN_WARN_CONVERGENCE, NN_WARN_QUALITY } nn_warning_kind;
/* Words a warning about all of a fit's runs, with code spelt as in R. False if there is none. */
bool nn_warning(nn_warning_kind kind, const nn_ending *endings, size_t count, nn_message *text);

/* The cores that this process may use, at most OMP_NUM_THREADS and OMP_THREAD_LIMIT. */
size_t nn_default_threads(void);

/* Advances each unfinished run by at most `steps` evaluations (INFINITY: to its end) on at most
 * `threads` threads. Results do not depend on either number. After NN_STOPPED the runs can go on.
 */
nn_status nn_train(nn_trainer *trainer, nn_run *const *runs, size_t run_count, double steps,
                   size_t threads, nn_message *message);

typedef struct {
  double error;
  double aic, bic; /* counting the free weights */
} nn_summary;

/* Evaluates `weights` on the training data. `outputs` is rows x outputs. `generalized_weights` is
 * NULL or rows x (inputs x outputs), one output after another. */
nn_status nn_describe(nn_trainer *trainer, const double *weights, double *outputs,
                      double *generalized_weights, nn_summary *summary, nn_message *message);

/* ---- Comparing algorithms from shared starts. Matrices are column-major. ---- */

/* The share of a run's updates that land higher than the point they stepped from, given those
 * columns of its trace. NaN if the trace was thinned. */
double nn_share_of_ascents(const double *steps, const double *errors, const double *rejections,
                           size_t rows);
/* Whether each row names one class: by its only 1, or in a lone column by 0 or 1. */
bool nn_rows_name_classes(nn_table targets, size_t rows, size_t columns);
/* The mean share, in percent, that nn_class_shares gave to the class of such `targets`. */
double nn_percent_correct(const double *shares, const double *targets, size_t rows, size_t columns);
double nn_root_mean_square_error(const double *outputs, const double *targets, size_t count);

typedef struct {
  double baseline_higher, higher; /* percent of the pairs; the rest are ties, or hold a NaN */
  double p_value;                 /* of the exact two-sided sign test */
  bool significant;               /* at 5% over all the `comparisons`, by Bonferroni's rule */
} nn_pairing;
nn_pairing nn_compare_pairs(const double *baseline, const double *scores, size_t count,
                            size_t comparisons);

/* ---- The uncertainty of trained weights ---- */

enum { NN_MAX_COVARIANCE_WEIGHTS = 5000 };
/* Lets a front refuse before it allocates the matrix. */
nn_status nn_check_covariance(const nn_layout *layout, nn_message *message);
/* Gives the sandwich covariance of the free weights, free x free in the data's units, and the
 * network information criterion. That is NaN, and the matrix meaningless, if the data do not
 * identify the weights. */
nn_status nn_trainer_covariance(nn_trainer *trainer, const double *weights, double *covariance,
                                double *nic, nn_message *message);

/* ---- Cross-validation ---- */

/* With `scale`, and the options at_stepmax = "stop" and starts = "small". */
typedef struct {
  const char *algorithm, *activation, *output_activation, *loss;
  double hidden[2], repetitions, threshold, stepmax;
} nn_recipe;

/* The defaults for this data. Reads only the problem's layout (for its counts of inputs and
 * outputs), rows, targets and case weights. */
nn_recipe nn_default_recipe(const nn_problem *problem);

typedef struct {
  const nn_layout *const *layouts; /* the sizes to choose among */
  size_t layout_count;
  const double *decays;
  size_t decay_count;         /* 0 for the default ones */
  const int32_t *fold_of_row; /* from 0; NULL for stratified folds */
  double fold_count;          /* of stratified folds; NaN for the default */
  double seed;                /* a standard normal draw */
} nn_search_plan;

typedef struct {
  size_t layout; /* its index in the plan */
  double decay, loss, standard_error;
} nn_candidate;

/* A value so far from the others that scaling leaves them all alike. */
typedef struct {
  size_t column; /* among the inputs and then the targets */
  double value;  /* NaN if there is none */
} nn_outlier;

/* What it points to belongs to the search. */
typedef struct {
  const nn_candidate *candidates;
  size_t candidate_count, best;
  const char *measure;               /* "log loss", "RMSE" or "standardised RMSE" */
  double constant_loss, linear_loss; /* of a constant, and of no hidden layer */
  size_t fold_count;
  const int32_t *fold_of_row;
  nn_outlier outlier;
} nn_search_result;

typedef struct nn_search nn_search;

/* Runs the search, whose result does not depend on `threads`. The caller then trains the best
 * candidate on all rows. */
nn_status nn_search_create(const nn_problem *problem, const nn_settings *settings,
                           const nn_search_plan *plan, size_t threads, nn_search **search,
                           nn_message *message);
nn_search_result nn_search_result_of(const nn_search *search);
void nn_search_free(nn_search *search);

#endif

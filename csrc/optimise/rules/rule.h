/* An update rule, and the pieces that several rules share. Rules see the free weights only. */
#ifndef NN_RULE_H
#define NN_RULE_H

#include "../../support/vectorised.h"

#include "../settings.h"

/* What a run counts for its report and its trace. */
typedef struct {
  double rejections, shocks, clamped_pivots;
} nn_events;

typedef struct {
  size_t count;
  double step;                /* the number of the evaluation in hand, from 1 */
  double *weights, *gradient; /* the point just evaluated */
  double error;               /* what is minimised, there */
  double *move; /* the rule's answer, which the loop adds; on entry, its last answer */
  nn_events events;
  bool has_short_sums; /* the host's NN_SHORT_SUMS */
  void *own;           /* the rule's own struct */
} nn_rule_state;

/* A rule lists the members of its own struct, which start at 0. The loop allocates and saves them.
 */
typedef struct {
  const char *name; /* NULL ends the list */
  size_t offset;
  size_t (*length)(const nn_settings *settings, size_t count); /* of an array; NULL for a double */
} nn_state_field;

size_t nn_one_a_weight(const nn_settings *settings, size_t count);
#define NN_ARRAY(type, member, length) {#member, offsetof(type, member), length}
#define NN_PER_WEIGHT(type, member) NN_ARRAY(type, member, nn_one_a_weight)
#define NN_SCALAR(type, member) NN_ARRAY(type, member, NULL)
#define NN_END_OF_FIELDS {NULL, 0, NULL}

/* Which of neuralnet's learning-rate arguments a rule reads. */
enum { NN_TAKES_RATE = 1, NN_TAKES_LIMITS_AND_FACTORS = 2, NN_TAKES_ALL = 3 };

/* How much of the gradient decides a step. The less, the more often the fast pass will do. */
typedef enum {
  NN_READS_VALUES,
  NN_READS_SIGNS,
  NN_READS_PRODUCTS /* signs, and the sign of the product with nn_rprop_state's last gradient */
} nn_gradient_use;

struct nn_rule {
  const char *name;
  bool in_neuralnet; /* so its bytes must be neuralnet's */
  bool reads_error;
  bool backs_off; /* from an infinite error, so a point that is not finite need not end the run */
  bool searches;  /* along a line, so only its lowest point so far may be the result */
  nn_gradient_use reads;
  unsigned takes;
  size_t state_size;
  const nn_state_field *fields;
  const nn_option_range *options;
  size_t option_count;
  /* Fills `move` and returns NN_RUNNING, or ends the run at `weights`. */
  nn_outcome (*update)(nn_rule_state *state, const nn_settings *settings);

  /* The rest are optional. This one runs once, with the first evaluation in hand. */
  void (*init)(nn_rule_state *state, const nn_settings *settings);
  nn_status (*check)(const nn_settings *settings, nn_message *message);
  /* Whether all gradients within `bound`, given what `reads` names, would take the same step. */
  bool (*is_decided)(const nn_rule_state *state, const nn_settings *settings, const double *bound);
  /* Why the run used up its steps, if the rule itself is to blame; else NN_NO_CAUSE. */
  nn_cause (*diagnose)(const nn_rule_state *state, const nn_settings *settings);
};

/* A loop whose rounds are independent, so that the compiler can make vector code of it. */
#ifdef __clang__
#define NN_EACH_WEIGHT(i, state) for (size_t i = 0, count = (state)->count; i < count; i++)
#else
#define NN_EACH_WEIGHT(i, state) _Pragma("GCC ivdep") for (size_t i = 0; i < (state)->count; i++)
#endif

/* Defines `name` as the NN_ALWAYS_INLINE `body` of an update, in the widest vectors there are. */
#define NN_VECTORISED_UPDATE(name, body) \
  NN_VECTORISED(nn_outcome, name, body,  \
                (nn_rule_state * state, const nn_settings *restrict settings), (state, settings))

/* x > 0 ? a : b, without a branch: the signs of gradients are noise to a branch predictor. */
static inline double nn_if_positive(double x, double a, double b) {
  typedef union {
    double value;
    uint64_t bits;
  } number;
  uint64_t mask = (number){x > 0 ? (number){.bits = UINT64_MAX}.value : 0}.bits;
  return (number){.bits = (mask & (number){a}.bits) | (~mask & (number){b}.bits)}.value;
}

static inline double nn_if_negative(double x, double a, double b) {
  return nn_if_positive(-x, a, b);
}
static inline double nn_sign(double x) { return nn_if_positive(x, 1, nn_if_negative(x, -1, 0)); }

/* Up to the rounding of a sum over many rows. */
static inline bool nn_is_no_higher(double error, double earlier) {
  return error <= earlier + 1e-11 * fabs(earlier);
}

static inline double nn_shrunk_rate(double rate, const nn_settings *settings) {
  return nn_max(rate * settings->factor_minus, settings->rate_min);
}

/* Bailey (2015), Eq. 6. Each limit applies in its own direction only. */
static inline double nn_adapted_rate(double rate, double agreement, const nn_settings *settings) {
  double grown = nn_min(rate * settings->factor_plus, settings->rate_max);
  double shrunk = nn_shrunk_rate(rate, settings);
  return nn_if_positive(agreement, grown, nn_if_negative(agreement, shrunk, rate));
}

/* rprop_minus.c. A rule that uses these has this struct as its own, or first in its own. */
typedef struct {
  double *rates, *last_gradient;
} nn_rprop_state;
extern const nn_state_field nn_rprop_fields[];
#define NN_RPROP_STATE .state_size = sizeof(nn_rprop_state), .fields = nn_rprop_fields
void nn_fill_first_rates(double *rates, size_t count, const nn_settings *settings);
void nn_rprop_init(nn_rule_state *state, const nn_settings *settings);
void nn_rprop_adapt(nn_rule_state *state, const nn_settings *settings);
void nn_rprop_step(nn_rule_state *state);

/* pivot.c */
typedef enum { NN_PIVOT_SAG, NN_PIVOT_SLR } nn_pivot_kind;
enum { NN_GRPROP_PIVOT, NN_GRPROP_DELTA, NN_GRPROP_CORRECT, NN_GRPROP_OPTION_COUNT };
extern const nn_option_range nn_grprop_options[];
/* The first smallest |gradient| or rate among nonzero gradients, of which there must be one. */
size_t nn_pivot(const nn_rule_state *state, const double *rates, nn_pivot_kind kind);
/* Adapts the rates, picks the pivot, and sums rate x term(gradient) over the other weights. */
size_t nn_grprop_prepare(nn_rule_state *state, const nn_settings *settings, double (*term)(double),
                         double *others);
/* Whether to apply Eq. 3 or 4, given the slope without it. */
bool nn_grprop_corrects(const nn_settings *settings, double plain_slope);

/* jacobs.c. Likewise for this struct. */
typedef struct {
  double *rates, *average_gradient;
  double first_rate;
} nn_jacobs_state;
enum {
  NN_JACOBS_THETA,
  NN_JACOBS_KAPPA,
  NN_JACOBS_PHI,
  NN_JACOBS_MAX_RATE,
  NN_SHOCKING_MRI,
  NN_SHOCKING_MRS,
  NN_SHOCKING_OPTION_COUNT
};
extern const nn_option_range nn_jacobs_options[];
void nn_jacobs_init(nn_rule_state *state, const nn_settings *settings);
void nn_jacobs_reset(nn_rule_state *state);
void nn_jacobs_adapt(nn_rule_state *state, const nn_settings *settings);
void nn_jacobs_step(nn_rule_state *state, const nn_settings *settings);

#endif

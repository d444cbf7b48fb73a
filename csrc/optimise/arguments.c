/* The numeric arguments of training, by their names in R. */
#include "rules/rule.h"

const nn_settings nn_default_arguments = {.threshold = 0.01,
                                          .stepmax = 1e5,
                                          .rate_min = 1e-10,
                                          .rate_max = 0.1,
                                          .factor_minus = 0.5,
                                          .factor_plus = 1.2,
                                          .learningrate = NAN};

static bool is_positive(double x) { return x > 0 && isfinite(x); }
static bool at_least_0(const double *x) { return *x >= 0; }
static bool at_least_1(const double *x) { return *x >= 1; }
static bool finite_from_0(const double *x) { return *x >= 0 && isfinite(*x); }
static bool is_flag(const double *x) { return nn_is_whole(*x, 0, 1); }
static bool is_trace_kind(const double *x) { return nn_is_whole(*x, 0, NN_TRACE_WEIGHTS); }
static bool is_rate(const double *x) { return isnan(*x) || is_positive(*x); }
static bool are_limits(const double *x) { return finite_from_0(x) && x[1] > 0 && x[0] <= x[1]; }
static bool are_factors(const double *x) { return is_positive(x[0]) && is_positive(x[1]); }

static bool are_numbers(const double *x) { return !isnan(x[0]) && !isnan(x[1]); }
static bool are_from_0(const double *x) { return finite_from_0(x) && finite_from_0(x + 1); }

typedef struct {
  const char *name;
  size_t offset, count;
  bool (*is_valid)(const double *values);
  const char *requirement;
  unsigned needs;                                /* of nn_rule.takes; 0 where every rule takes it */
  bool (*suits_neuralnet)(const double *values); /* where its algorithms accept more; or NULL */
} argument;

#define AT(member) offsetof(nn_settings, member)

static const argument arguments[] = {
    {"threshold", AT(threshold), 1, at_least_0, "a number of at least 0", 0, NULL},
    {"stepmax", AT(stepmax), 1, at_least_1, "a number of at least 1", 0, NULL},
    {"learningrate.limit", AT(rate_min), 2, are_limits,
     "two numbers with 0 <= min <= max and max above 0", NN_TAKES_LIMITS_AND_FACTORS, are_numbers},
    {"learningrate.factor", AT(factor_minus), 2, are_factors,
     "two positive numbers, minus and plus", NN_TAKES_LIMITS_AND_FACTORS, are_from_0},
    {"learningrate", AT(learningrate), 1, is_rate, "a positive number", NN_TAKES_RATE, NULL},
    {"decay", AT(decay), 1, finite_from_0, "a finite number of at least 0", 0, NULL},
    {"scale", AT(scale), 1, is_flag, "true or false", 0, NULL},
    {"trace", AT(trace), 1, is_trace_kind, "true, false or \"weights\"", 0, NULL},
};

static nn_status refuse(const argument *wrong, nn_message *message) {
  return nn_fail(message, NN_INVALID, "'%s' must be %s.", wrong->name, wrong->requirement);
}

nn_status nn_settings_argument(nn_settings *settings, const char *name, const double *values,
                               size_t count, nn_message *message) {
  for (const argument *a = arguments; a < arguments + NN_COUNT(arguments); a++) {
    if (strcmp(name, a->name) != 0) continue;
    if (count != a->count) return refuse(a, message);
    memcpy((char *)settings + a->offset, values, count * sizeof *values);
    return NN_OK;
  }
  return nn_fail(message, NN_INVALID, "'%.100s' is not an argument of training.", name);
}

static bool is_default(const argument *a, const double *values) {
  const char *initial = (const char *)&nn_default_arguments + a->offset;
  return (isnan(*values) && isnan(*(const double *)initial)) ||
         memcmp(values, initial, a->count * sizeof *values) == 0;
}

nn_status nn_settings_check(const nn_settings *settings, nn_message *message) {
  if (!nn_algorithm_name(settings->algorithm)) {
    return nn_fail(message, NN_INVALID, "'algorithm' is unknown.");
  }
  const nn_rule *rule = nn_rule_of(settings);
  for (const argument *a = arguments; a < arguments + NN_COUNT(arguments); a++) {
    const double *values = (const double *)((const char *)settings + a->offset);
    bool is_taken = (rule->takes & a->needs) == a->needs;
    bool is_lax = rule->in_neuralnet && a->suits_neuralnet;
    if (is_taken && !(is_lax ? a->suits_neuralnet : a->is_valid)(values)) return refuse(a, message);
    /* neuralnet's algorithms pass over what they do not read, as they do there. */
    if (!is_taken && !rule->in_neuralnet && !is_default(a, values)) {
      return nn_fail(message, NN_INVALID,
                     "'%s' has no effect on \"%s\". Leave it out; algorithms() lists the options "
                     "that this algorithm takes in 'control'.",
                     a->name, rule->name);
    }
  }
  return rule->check ? rule->check(settings, message) : NN_OK;
}

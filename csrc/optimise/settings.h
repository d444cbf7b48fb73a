#ifndef NN_SETTINGS_H
#define NN_SETTINGS_H

#include "../support/base.h"

typedef struct nn_rule nn_rule;
const nn_rule *nn_rule_of(const nn_settings *settings);

/* An option, and the numbers it accepts. A choice is stored as its index. */
typedef struct {
  nn_option option;
  double lowest, highest;
  bool above_lowest, whole;
} nn_option_range;

/* arguments.c */
extern const nn_settings nn_default_arguments;

/* The slots of nn_settings.options. A rule's own come after these. */
enum {
  NN_OPTION_PASS,
  NN_OPTION_KERNEL,
  NN_OPTION_TRACE_ROWS,
  NN_OPTION_AT_STEPMAX,
  NN_OPTION_PATIENCE,
  NN_OPTION_STARTS,
  NN_OPTION_TOLERANCE,
  NN_FIRST_RULE_OPTION
};
enum { NN_PASS_AUTO, NN_PASS_EXACT, NN_PASS_CHECK };
enum { NN_FAIL_AT_STEPMAX, NN_STOP_AT_STEPMAX };
enum { NN_NORMAL_STARTS, NN_SMALL_STARTS };

static inline double nn_rule_option(const nn_settings *settings, size_t index) {
  return settings->options[NN_FIRST_RULE_OPTION + index];
}

/* Whether the option in a common slot differs from its default. */
bool nn_option_is_set(const nn_settings *settings, size_t slot);
/* The name that the option `kernel` is set to. */
const char *nn_settings_kernel(const nn_settings *settings);

#endif

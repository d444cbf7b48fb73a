#include "settings.h"

#include "rules/rule.h"

static const nn_option_range common_options[NN_FIRST_RULE_OPTION] = {
    [NN_OPTION_PASS] = {.option = {.name = "pass",
                                   .help = "the fast pass where it may stand in, the exact pass "
                                           "alone, or both with the error bound checked",
                                   .choices = {"auto", "exact", "check"}}},
    [NN_OPTION_KERNEL] = {.option = {.name = "kernel",
                                     .help = "the instruction set",
                                     .choices = {"auto", "avx512", "avx2", "neon", "generic"}}},
    [NN_OPTION_TRACE_ROWS] = {.option = {.name = "trace_rows",
                                         .help = "the most rows that a trace keeps",
                                         .initial = 10000},
                              .lowest = 3,
                              .highest = 1e7,
                              .whole = true},
    [NN_OPTION_AT_STEPMAX] = {.option = {.name = "at_stepmax",
                                         .help = "whether a run that uses up its steps has failed, "
                                                 "or is a model",
                                         .choices = {"fail", "stop"}}},
    [NN_OPTION_PATIENCE] = {.option = {.name = "patience",
                                       .help = "the steps to wait for a lower validation error",
                                       .initial = 100},
                            .lowest = 1,
                            .highest = INFINITY,
                            .whole = true},
    [NN_OPTION_STARTS] = {.option = {.name = "starts",
                                     .help = "standard normal start weights, or smaller ones for "
                                             "units with many inputs",
                                     .choices = {"normal", "small"}}},
    [NN_OPTION_TOLERANCE] = {.option = {.name = "tolerance",
                                        .help = "stop once every output is this close to its "
                                                "target; 0 for never"},
                             .lowest = 0,
                             .highest = DBL_MAX},
};

/* neuralnet's algorithms stop as neuralnet does, so they lack `tolerance`, the last slot. */
static const nn_option_range *option_in_slot(const nn_settings *settings, size_t slot) {
  const nn_rule *rule = nn_rule_of(settings);
  if (slot >= NN_OPTION_TOLERANCE && rule->in_neuralnet) return NULL;
  if (slot < NN_FIRST_RULE_OPTION) return &common_options[slot];
  slot -= NN_FIRST_RULE_OPTION;
  return slot < rule->option_count ? &rule->options[slot] : NULL;
}

const nn_option *nn_settings_option(const nn_settings *settings, size_t index) {
  const nn_option_range *range = option_in_slot(settings, index);
  return range ? &range->option : NULL;
}

bool nn_option_is_set(const nn_settings *settings, size_t slot) {
  return settings->options[slot] != common_options[slot].option.initial;
}

const char *nn_settings_kernel(const nn_settings *settings) {
  return common_options[NN_OPTION_KERNEL].option.choices[(int)settings->options[NN_OPTION_KERNEL]];
}

nn_status nn_settings_init(nn_settings *settings, const char *algorithm, nn_message *message) {
  *settings = nn_default_arguments;
  const char *name;
  for (size_t i = 0; (name = nn_algorithm_name(i)); i++) {
    if (strcmp(name, algorithm) != 0) continue;
    settings->algorithm = i;
    const nn_option *option;
    for (size_t slot = 0; (option = nn_settings_option(settings, slot)); slot++) {
      settings->options[slot] = option->initial;
    }
    return NN_OK;
  }
  nn_fail(message, NN_INVALID, "'algorithm' must be one of");
  for (size_t i = 0; (name = nn_algorithm_name(i)); i++) nn_message_list(message, i, name);
  return NN_INVALID;
}

static nn_status read_choice(const nn_option *option, const char *choice, double *value,
                             nn_message *message) {
  nn_fail(message, NN_INVALID, "'%s' in 'control' must be one of", option->name);
  for (size_t i = 0; option->choices[i]; i++) {
    if (choice && strcmp(choice, option->choices[i]) == 0) {
      *value = (double)i;
      return NN_OK;
    }
    nn_message_list(message, i, option->choices[i]);
  }
  return NN_INVALID;
}

static nn_status read_number(const nn_option_range *range, double number, double *value,
                             nn_message *message) {
  if ((range->above_lowest ? number > range->lowest : number >= range->lowest) &&
      number <= range->highest && (!range->whole || number == floor(number))) {
    *value = number;
    return NN_OK;
  }
  const char *name = range->option.name, *kind = range->whole ? "whole number" : "number";
  const char *relation = range->above_lowest ? "above" : "of at least";
  if (range->highest < DBL_MAX) {
    return nn_fail(message, NN_INVALID, "'%s' in 'control' must be a %s %s %g and at most %.0f.",
                   name, kind, relation, range->lowest, range->highest);
  }
  return nn_fail(message, NN_INVALID, "'%s' in 'control' must be a %s%s %s %g.", name,
                 isinf(range->highest) ? "" : "finite ", kind, relation, range->lowest);
}

nn_status nn_settings_set(nn_settings *settings, const char *name, double number,
                          const char *choice, nn_message *message) {
  const nn_option_range *range;
  for (size_t slot = 0; (range = option_in_slot(settings, slot)); slot++) {
    if (strcmp(name, range->option.name) != 0) continue;
    double *value = &settings->options[slot];
    return range->option.choices[0] ? read_choice(&range->option, choice, value, message)
                                    : read_number(range, choice ? NAN : number, value, message);
  }
  /* A long name is left out, since cutting it could split a character. */
  nn_fail(message, NN_INVALID, "'%s' in 'control' is not an option of \"%s\", which has",
          strlen(name) <= 100 ? name : "...", nn_rule_of(settings)->name);
  for (size_t slot = 0; (range = option_in_slot(settings, slot)); slot++) {
    nn_message_list(message, slot, range->option.name);
  }
  return NN_INVALID;
}

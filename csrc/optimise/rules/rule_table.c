#include "rule.h"

extern const nn_rule nn_rprop_plus, nn_rprop_minus, nn_sag, nn_slr, nn_backprop, nn_arcprop,
    nn_grprop_eq1, nn_grprop_eq3, nn_grprop_eq4, nn_irprop_plus, nn_irprop_minus, nn_jacobs,
    nn_shocking, nn_lbfgs;

static const nn_rule *const rules[] = {
    &nn_rprop_plus,   &nn_rprop_minus, &nn_sag,        &nn_slr,        &nn_backprop,
    &nn_arcprop,      &nn_grprop_eq1,  &nn_grprop_eq3, &nn_grprop_eq4, &nn_irprop_plus,
    &nn_irprop_minus, &nn_jacobs,      &nn_shocking,   &nn_lbfgs,
};

size_t nn_one_a_weight(const nn_settings *settings, size_t count) {
  (void)settings;
  return count;
}

const char *nn_algorithm_name(size_t index) {
  return index < NN_COUNT(rules) ? rules[index]->name : NULL;
}

const nn_rule *nn_rule_of(const nn_settings *settings) { return rules[settings->algorithm]; }

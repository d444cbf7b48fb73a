/* What to tell the user about each cause, and what to do. */
#include "../support/base.h"

#include <stdio.h>

#define ONE_CALL "or let cv.neuralnet() do it all."

typedef struct {
  const char *name;
  const char *finding; /* follows the repetitions that it concerns */
  const char *remedy;
  bool names_threshold; /* the remedy ends in a threshold that the run has met */
} advice;

static const advice advices[] = {
    [NN_NO_CAUSE] = {"none", NULL, NULL, false},
    [NN_STALLED] = {"stalled", "stalled, with the learning rates pinned at the lower limit",
                    "Use algorithm = \"arcprop\" or \"rprop+\".", false},
    [NN_NO_STEP_HELPS] = {"no-step-helps",
                          "bracketed a minimum: even the smallest step raises the error, while "
                          "the gradient is still above the threshold",
                          "Accept that with a higher 'threshold', such as", true},
    [NN_OVERFLOW] = {"overflow", "became non-finite",
                     "Add scale = TRUE, and check that 'err.fct' and 'act.fct' are defined on all "
                     "that they can be given.",
                     false},
    [NN_UNDEFINED_ERROR] = {"undefined-error",
                            "became non-finite, since \"ce\" needs outputs between 0 and 1",
                            "Use output.act.fct = \"logistic\".", false},
    [NN_RATE_TOO_HIGH] = {"rate-too-high", "overshot", "Lower 'learningrate', say to a tenth.",
                          false},
    [NN_UNSCALED_INPUTS] = {"unscaled-inputs",
                            "ran out of steps, and the predictors are not scaled",
                            "Add scale = TRUE, " ONE_CALL, false},
    [NN_UNSCALED_RESPONSE] = {"unscaled-response",
                              "ran out of steps, and the response is not scaled",
                              "Add scale = TRUE, " ONE_CALL, false},
    [NN_FLAT_ERROR] =
        {"flat-error", "ran out of steps, and the error had long been nearly flat",
         "Use algorithm = \"lbfgs\" with some 'decay', or a higher 'threshold', such as", true},
    [NN_STILL_FALLING] = {"still-falling", "ran out of steps with the error still falling",
                          "Go on with resume() and a larger 'stepmax', or use algorithm = "
                          "\"lbfgs\" with some 'decay'.",
                          false},
    [NN_OUT_OF_RANGE] = {"out-of-range",
                         "cannot fit the response, which has values outside the range of the "
                         "output activation",
                         "Rescale it, or use linear.output = TRUE.", false},
    [NN_SATURATED_BY_INPUTS] = {"saturated-inputs",
                                "saturated, and predict a constant for most rows, because the "
                                "predictors are not scaled",
                                "Add scale = TRUE, " ONE_CALL, false},
    [NN_SATURATED_BY_RESPONSE] = {"saturated-response",
                                  "saturated, and predict a constant for most rows, because the "
                                  "response is not scaled",
                                  "Add scale = TRUE, " ONE_CALL, false},
    [NN_SATURATED] = {"saturated", "saturated, and predict a constant",
                      "Use other start weights or some 'decay', " ONE_CALL, false},
    [NN_WORSE_THAN_MEAN] = {"worse-than-mean", "predict far worse than the response's mean does",
                            "Lower 'threshold' and add scale = TRUE, " ONE_CALL, false},
};
_Static_assert(NN_COUNT(advices) == NN_CAUSE_COUNT, "each cause has its row");

const char *nn_cause_name(size_t cause) {
  return cause < NN_COUNT(advices) ? advices[cause].name : NULL;
}

#define APPEND(message, ...) \
  snprintf(strchr((message)->text, 0), sizeof(message)->text - strlen((message)->text), __VA_ARGS__)

/* Rounds up to a whole number times a power of ten, whose text no locale can change. */
static void append_threshold(nn_message *text, double reached) {
  if (!(reached > 1e-300 && reached < 1e300)) reached = 1;
  int power = (int)floor(log10(reached)), digit = (int)(reached / pow(10, power) * (1 + 1e-9)) + 1;
  if (digit >= 10) digit = 1, power++;
  if (power < 0 && power > -6) {
    APPEND(text, " 0.%0*d.", -power, digit);
  } else if (power >= 0 && power < 6) {
    APPEND(text, " %.0f.", digit * pow(10, power));
  } else {
    APPEND(text, " %de%d.", digit, power);
  }
}

static bool concerns(nn_warning_kind kind, const nn_ending *ending) {
  const nn_outcome_traits *traits = nn_outcome_traits_of(ending->outcome);
  return (traits && traits->usable) == (kind == NN_WARN_QUALITY);
}

static void append_cause(nn_warning_kind kind, const nn_ending *endings, size_t count,
                         nn_cause cause, nn_message *text) {
  size_t found = 0, first = 0;
  double reached = 0;
  for (size_t i = 0; i < count; i++) {
    if (endings[i].cause != cause || !concerns(kind, &endings[i])) continue;
    if (found++ == 0) first = i;
    reached = nn_max(endings[i].reached_threshold, reached);
  }
  const advice *a = &advices[cause];
  if (found == 0 ||
      strlen(text->text) + strlen(a->finding) + strlen(a->remedy) + 100 > sizeof text->text)
    return;
  APPEND(text, "%s%.0f of %.0f repetition(s) %s", text->text[0] ? " " : "", (double)found,
         (double)count, a->finding);
  if (kind == NN_WARN_CONVERGENCE && endings[first].outcome != NN_STEPMAX) {
    APPEND(text, ", %sat step %.0f", found > 1 ? "the first " : "", endings[first].steps);
  }
  APPEND(text, ". %s", a->remedy);
  if (a->names_threshold) append_threshold(text, reached);
}

bool nn_warning(nn_warning_kind kind, const nn_ending *endings, size_t count, nn_message *text) {
  size_t concerned = 0;
  for (size_t i = 0; i < count; i++) concerned += concerns(kind, &endings[i]);
  text->text[0] = 0;
  if (concerned == 0) return false;
  if (kind == NN_WARN_CONVERGENCE) {
    /* Scripts match on this sentence, which is neuralnet's. */
    APPEND(text, "Algorithm did not converge in %.0f of %.0f repetition(s) within the stepmax.",
           (double)concerned, (double)count);
  }
  for (int cause = NN_NO_CAUSE + 1; cause < NN_CAUSE_COUNT; cause++) {
    append_cause(kind, endings, count, (nn_cause)cause, text);
  }
  return text->text[0] != 0;
}

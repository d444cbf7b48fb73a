/* What makes a model file valid, as docs/model-file.md specifies it. */
#include "layout.h"
#include "model_coding.h"

#include <stdio.h>
#include <stdlib.h>

/* ---- The response ---- */

typedef enum { TEXT_CLASSES, NUMBER_CLASSES, LOGICAL_CLASSES } class_type;

static const char *class_type_name(size_t type) {
  return (const char *[]){"text", "number", "logical", NULL}[type];
}

typedef struct {
  double value;
  bool is_integer; /* written as one, so that it is exact however long */
} class_number;

/* NaN unless the text is a number. The point is taken out, since strtod's follows the locale. */
static class_number read_number(const char *text) {
  static const char digits[] = "0123456789";
  const char *whole = text + (*text == '-'), *point = whole + strspn(whole, digits);
  const char *fraction = point + (*point == '.');
  size_t places = strspn(fraction, digits);
  const char *end = fraction + places;
  long exponent = 0;
  if (*end == 'e' && (end[1] == '+' || end[1] == '-') && strspn(end + 2, digits) - 1 < 3) {
    exponent = strtol(end + 1, NULL, 10);
    end += 2 + strspn(end + 2, digits);
  }
  if (strcmp(whole, "Inf") == 0) return (class_number){whole == text ? INFINITY : -INFINITY, false};
  char plain[120];
  if (*end || point == whole || end - text > 100) return (class_number){NAN, false};
  snprintf(plain, sizeof plain, "%.*s%.*se%ld", (int)(point - text), text, (int)places, fraction,
           exponent - (long)places);
  return (class_number){strtod(plain, NULL), end == point && *whole != '0'};
}

static int by_value(const void *a, const void *b) {
  double x = ((const class_number *)a)->value, y = ((const class_number *)b)->value;
  return (x > y) - (x < y);
}

static void check_class_numbers(nn_checker *checker, const nn_value *levels) {
  class_number *numbers = nn_checker_take(checker, levels->count, sizeof *numbers);
  if (!numbers) return;
  for (size_t i = 0; i < levels->count; i++) {
    numbers[i] = read_number(levels->items[i].text);
    if (!nn_expect(checker, !isnan(numbers[i].value), &levels->items[i], "a number as text"))
      return;
  }
  qsort(numbers, levels->count, sizeof *numbers, by_value);
  for (class_number *x = numbers; x + 1 < numbers + levels->count; x++) {
    nn_expect(checker, x[0].value != x[1].value || (x[0].is_integer && x[1].is_integer), levels,
              "distinct numbers");
  }
}

static void check_classes(nn_checker *checker, const nn_value *classes, const nn_value *outputs) {
  size_t type = nn_choice(checker, nn_member(checker, classes, "type"), class_type_name);
  const nn_value *levels = nn_member(checker, classes, "levels");
  nn_names names = nn_distinct(checker, levels, 1, NULL);
  if (!nn_expect(checker, names.count >= 2, levels, "two or more classes")) return;
  if (type == LOGICAL_CLASSES) {
    bool holds = names.count == 2 && strcmp(levels->items[0].text, "FALSE") == 0 &&
                 strcmp(levels->items[1].text, "TRUE") == 0;
    nn_expect(checker, holds, levels, "\"FALSE\" and \"TRUE\"");
    nn_expect(checker, outputs->count == 1, outputs, "one name, for a logical response");
    return;
  }
  if (type == NUMBER_CLASSES) check_class_numbers(checker, levels);
  size_t count = nn_distinct(checker, outputs, 1, NULL).count;
  for (size_t i = 0; i < count; i++)
    nn_position(checker, &outputs->items[i], names, "one of the levels in 'classes'");
  nn_expect(checker, count > 1, outputs, "two or more classes");
}

/* Gives the number of outputs. */
static size_t check_response(nn_checker *checker, const nn_value *root, double version) {
  const nn_value *outputs = nn_member(checker, root, "outputs");
  size_t count = nn_list_length(checker, outputs, 1);
  for (size_t i = 0; i < count; i++) nn_text(checker, &outputs->items[i]);
  const nn_value *classes = nn_nullable_member(checker, root, "classes");
  check_classes(checker, classes, outputs);
  bool is_binary = nn_flag(checker, nn_optional_member(checker, root, "binary"));
  if (version >= 2) {
    nn_flag(checker, nn_member(checker, classes, "ordered"));
    const nn_value *multilabel = nn_member(checker, root, "multilabel");
    nn_expect(checker, !nn_flag(checker, multilabel) || (is_binary && !classes), multilabel,
              "false unless the outputs are 'binary'");
  }
  return count;
}

/* ---- The network ---- */

static const double *hidden_units(nn_checker *checker, const nn_value *hidden, size_t *layers) {
  const double *units = nn_floats(checker, hidden, layers);
  for (size_t l = 0; l < *layers; l++) {
    nn_expect(checker, nn_is_whole(units[l], 1, NN_MAX_WEIGHTS), hidden,
              "whole numbers from 1 to %d", NN_MAX_WEIGHTS);
  }
  return units;
}

/* Gives the number of weights. */
static size_t check_hidden(nn_checker *checker, const nn_value *hidden, size_t inputs,
                           size_t outputs, size_t repetitions) {
  size_t layers;
  const double *units = hidden_units(checker, hidden, &layers);
  if (checker->status != NN_OK) return 0;
  nn_layout *layout;
  nn_message cause;
  nn_status status =
      nn_layout_create(inputs, units, layers, outputs, (double)repetitions, &layout, &cause);
  if (status == NN_NO_MEMORY) checker->status = nn_fail(checker->message, status, "memory ran out");
  nn_expect(checker, status == NN_OK, hidden, "within the limits on a network's size");
  size_t count = layout ? layout->weight_count : 0;
  nn_layout_free(layout);
  return count;
}

static void check_fixed(nn_checker *checker, const nn_value *fixed, size_t weight_count) {
  size_t count;
  const double *positions = nn_floats(checker, fixed, &count);
  for (size_t i = 0; i < count; i++) {
    bool holds = nn_is_whole(positions[i], i ? positions[i - 1] + 1 : 1, (double)weight_count);
    nn_expect(checker, holds, fixed, "ascending positions of weights");
  }
}

static void check_functions(nn_checker *checker, const nn_value *root, size_t outputs) {
  const nn_value *hidden = nn_member(checker, root, "activation"),
                 *output = nn_member(checker, root, "output_activation");
  size_t hidden_kind = nn_choice(checker, hidden, nn_activation_name),
         output_kind = nn_choice(checker, output, nn_activation_name),
         loss = nn_choice(checker, nn_member(checker, root, "error_function"), nn_loss_name);
  nn_expect(checker, nn_activation_traits_of(hidden_kind)->is_elementwise, hidden,
            "a function of one unit");
  nn_expect(checker, output_kind != NN_SOFTMAX || (loss == NN_CE && outputs > 1), output,
            "other than softmax, which needs \"ce\" and several outputs");
}

/* ---- Repetitions ---- */

static void check_weights(nn_checker *checker, const nn_value *list, size_t weight_count,
                          bool must_be_finite) {
  size_t count;
  const double *weights = nn_floats(checker, list, &count);
  nn_expect(checker, count == weight_count, list, "a list of %.0f numbers", (double)weight_count);
  for (size_t i = 0; must_be_finite && i < count; i++)
    nn_expect(checker, isfinite(weights[i]), list, "finite");
}

static const char *ending_name(size_t index) { return nn_outcome_name(NN_THRESHOLD + index); }

static void check_repetition(nn_checker *checker, const nn_value *run, size_t weight_count,
                             double version) {
  size_t outcome =
      NN_THRESHOLD + nn_choice(checker, nn_member(checker, run, "outcome"), ending_name);
  nn_count(checker, nn_nullable_member(checker, run, "steps"), 0x1p53);
  nn_float(checker, nn_member(checker, run, "error"));
  nn_float(checker, nn_member(checker, run, "reached_threshold"));
  nn_float(checker, nn_nullable_member(checker, run, "aic"));
  nn_float(checker, nn_nullable_member(checker, run, "bic"));
  check_weights(checker, nn_member(checker, run, "weights"), weight_count,
                nn_outcome_traits_of(outcome)->usable);
  check_weights(checker, nn_member(checker, run, "startweights"), weight_count, false);
  if (version < 2) return;
  nn_text(checker, nn_member(checker, run, "cause"));
  nn_float(checker, nn_nullable_member(checker, run, "validation_error"));
  nn_count(checker, nn_nullable_member(checker, run, "best_step"), 0x1p53);
}

/* ---- How the model was trained ---- */

static void check_candidate(nn_checker *checker, const nn_value *candidate) {
  size_t layers;
  hidden_units(checker, nn_member(checker, candidate, "hidden"), &layers);
  nn_float(checker, nn_member(checker, candidate, "decay"));
  nn_float(checker, nn_member(checker, candidate, "loss"));
  nn_float(checker, nn_member(checker, candidate, "standard_error"));
}

static void check_search(nn_checker *checker, const nn_value *search) {
  const nn_value *candidates = nn_member(checker, search, "candidates");
  size_t count = nn_list_length(checker, candidates, 1);
  for (size_t i = 0; i < count; i++) check_candidate(checker, &candidates->items[i]);
  nn_count(checker, nn_member(checker, search, "best"), (double)count);
  nn_count(checker, nn_member(checker, search, "folds"), NN_MAX_ROWS);
  nn_text(checker, nn_member(checker, search, "measure"));
  nn_float(checker, nn_member(checker, search, "constant_loss"));
  nn_float(checker, nn_member(checker, search, "linear_loss"));
}

static void check_training(nn_checker *checker, const nn_value *root) {
  nn_flag(checker, nn_member(checker, root, "in_neuralnet"));
  const nn_value *rep = nn_nullable_member(checker, root, "default_rep"),
                 *options = nn_member(checker, root, "options"),
                 *decay = nn_member(checker, options, "decay");
  nn_expect(checker, strcmp(nn_text(checker, rep), "mean") == 0, rep, "\"mean\" or null");
  nn_expect(checker, nn_float(checker, decay) >= 0, decay, "at least 0");
  nn_flag(checker, nn_member(checker, options, "scale"));
  nn_flag(checker, nn_member(checker, options, "weighted"));
  check_search(checker, nn_nullable_member(checker, root, "cv"));
}

/* ---- The whole ---- */

static double check_version(nn_checker *checker, const nn_value *root) {
  const nn_value *format = nn_member(checker, root, "format");
  nn_expect(checker, strcmp(nn_text(checker, format), "neuralnet-model") == 0, format,
            "\"neuralnet-model\"");
  double version = nn_count(checker, nn_member(checker, root, "version"), 1e9);
  if (version > NN_MODEL_FILE_VERSION) {
    checker->status =
        nn_fail(checker->message, NN_INVALID,
                "it has version %.0f, and so needs a newer release of this package", version);
  }
  return version;
}

nn_status nn_model_check(const nn_document *document, nn_message *message) {
  nn_checker state = {.message = message}, *checker = &state;
  const nn_value *root = nn_read_document(checker, document);
  double version = check_version(checker, root);
  nn_text(checker, nn_nullable_member(checker, root, "formula"));
  nn_text(checker, nn_nullable_member(checker, root, "algorithm"));
  size_t inputs = nn_check_coding(checker, root), outputs = check_response(checker, root, version);
  check_functions(checker, root, outputs);
  const nn_value *runs = nn_member(checker, root, "repetitions");
  size_t run_count = nn_list_length(checker, runs, 1);
  size_t weight_count =
      check_hidden(checker, nn_member(checker, root, "hidden"), inputs, outputs, run_count);
  check_fixed(checker, nn_member(checker, root, "fixed"), weight_count);
  for (size_t i = 0; i < run_count; i++)
    check_repetition(checker, &runs->items[i], weight_count, version);
  if (version >= 2) check_training(checker, root);
  nn_arena_free(state.arena);
  return state.status;
}

/* Checks a model file that arbitrary bytes have damaged, which must be accepted or refused.
 * fuzz_target.c and test_model_file.c call this. */
#include "fuzz_target.h"

#include "../../csrc/support/base.h"

#include <stdlib.h>

/* A valid document as a front hands it over, in words: "[2" opens a list of two, "{2" an object and
 * "#2" two numbers; "'a" is a text and ":a" a key; "n", "f" and "t" are null, false and true. */
static const char valid[] =
    "{21 :format 'neuralnet-model :version 2 :formula n :algorithm 'lbfgs :hidden #1 1 "
    ":activation 'tanh :output_activation 'softmax :error_function 'ce "
    ":columns [2 {3 :name 'a :type 'datetime :naive t {2 :name 'f :type 'category "
    ":factors [1 {3 :name 'f :value {1 :column 'f :levels [2 'u 'v "
    ":inputs [1 {2 :name 'x :value {2 :call 'ifelse :args [3 {2 :call '== :args [2 {1 :column 'f "
    "{1 :text 'u {2 :factor 'f :level 'v {1 :number '-Inf "
    ":outputs [2 '1 '-2.5e-07 :classes {3 :type 'number :levels [3 '-2.5e-07 'Inf '1 :ordered f "
    ":binary f :multilabel f :fixed #2 1 6 :in_neuralnet f :default_rep 'mean "
    ":options {3 :decay 0.1 :scale t :weighted f "
    ":cv {6 :measure 'RMSE :folds 5 :best 1 :constant_loss 1 :linear_loss 'NaN "
    ":candidates [1 {4 :hidden [0 :decay 0 :loss 1 :standard_error 1 "
    ":repetitions [1 {11 :outcome 'budget :cause 'none :steps 3 :error 1 :reached_threshold 1 "
    ":aic n :bic n :validation_error n :best_step n :weights #6 1 2 3 4 5 6 "
    ":startweights [6 'NaN 0 0 0 0 0";

static const char *const odd[] = {"-1",  "0",    "0.5",    "1e999", "1e300", "+nan", "1e7", "'",
                                  "'1e", "'1.0", "[1e300", "[-1",   "{0",    "#0",   "#1",  "?"};

enum { MOST_WORDS = 256, MOST_LETTERS = 32 };

static size_t split_valid(char *letters, const char **words) {
  size_t count = 0;
  for (char *word = strtok(strcpy(letters, valid), " "); word; word = strtok(NULL, " "))
    words[count++] = word;
  return count;
}

/* A block of the exact size, so that a sanitizer sees a read past its end. */
static void *exact_copy(const void *values, size_t size) {
  return memcpy(malloc(size ? size : 1), values, size);
}

static nn_status check_words(const char *const *words, size_t count, nn_message *message) {
  static const char signs[] = "nft?'#[{"; /* in the order of nn_value_kind */
  uint8_t kinds[MOST_WORDS];
  double numbers[MOST_WORDS], left_in_bulk = 0;
  char texts[MOST_WORDS * MOST_LETTERS];
  nn_document d = {0};
  for (size_t i = 0; i < count; i++) {
    const char *word = words[i], *sign = strchr(signs, word[0]);
    nn_value_kind kind = sign ? (nn_value_kind)(sign - signs) : NN_NUMBER;
    if (word[0] == ':' || kind == NN_TEXT) {
      d.text_size += strlen(strcpy(texts + d.text_size, word + 1)) + 1;
    } else if (kind >= NN_NUMBER) {
      numbers[d.number_count++] = atof(word + !!sign);
    }
    if (word[0] != ':' && left_in_bulk-- <= 0) kinds[d.value_count++] = word[0] == '?' ? 99 : kind;
    if (kind == NN_NUMBERS) left_in_bulk = atof(word + 1);
  }
  void *copies[] = {exact_copy(kinds, d.value_count), exact_copy(texts, d.text_size),
                    exact_copy(numbers, d.number_count * sizeof *numbers)};
  d.kinds = copies[0], d.texts = copies[1], d.numbers = copies[2];
  nn_status status = nn_model_check(&d, message);
  for (size_t i = 0; i < NN_COUNT(copies); i++) free(copies[i]);
  return status;
}

/* The bytes are checked as a file's text. Each pair of them then replaces one word by another. */
nn_status check_damaged_model(const uint8_t *bytes, size_t size, nn_message *message) {
  char *text = exact_copy(bytes, size), letters[sizeof valid];
  nn_model_text_check(text, size, message);
  free(text);

  const char *sound[MOST_WORDS], *words[MOST_WORDS];
  size_t count = split_valid(letters, sound);
  memcpy(words, sound, count * sizeof *words);
  for (size_t i = 0; i + 1 < size; i += 2) {
    size_t other = bytes[i + 1];
    words[bytes[i] % count] = other < count ? sound[other] : odd[other % NN_COUNT(odd)];
  }
  return check_words(words, count - size % 2, message);
}

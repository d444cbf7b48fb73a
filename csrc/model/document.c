#include "document.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *nn_checker_take(nn_checker *checker, size_t count, size_t size) {
  if (checker->status != NN_OK) return NULL;
  void *memory = nn_arena_take(&checker->arena, count, size);
  if (!memory) checker->status = nn_fail(checker->message, NN_NO_MEMORY, "memory ran out");
  return memory;
}

/* ---- From a front's three sequences to a tree ---- */

typedef struct {
  nn_document left;
  nn_value *unused, *end;
} reading;

static const double *next_numbers(nn_document *left, size_t count) {
  if (count > left->number_count) return NULL;
  left->number_count -= count;
  left->numbers += count;
  return left->numbers - count;
}

static bool next_count(nn_document *left, size_t most, size_t *count) {
  const double *number = next_numbers(left, 1);
  if (!number || !nn_is_whole(*number, 0, (double)most)) return false;
  *count = (size_t)*number;
  return true;
}

static const char *next_text(nn_document *left) {
  const char *text = left->texts, *end = memchr(text, 0, left->text_size);
  if (!end) return NULL;
  left->text_size -= (size_t)(end + 1 - text);
  left->texts = end + 1;
  return text;
}

/* Each value takes one kind and one slot, and there are as many of each. */
static bool read_value(reading *r, nn_value *value, size_t depth) {
  nn_document *left = &r->left;
  value->kind = (nn_value_kind)*left->kinds++;
  switch (value->kind) {
    case NN_NULL:
    case NN_FALSE:
    case NN_TRUE:
      return true;
    case NN_NUMBER:
      return (value->numbers = next_numbers(left, 1));
    case NN_TEXT:
      return (value->text = next_text(left));
    case NN_NUMBERS:
      return next_count(left, left->number_count, &value->count) &&
             (value->numbers = next_numbers(left, value->count));
    case NN_LIST:
    case NN_OBJECT:
      break;
    default:
      return false;
  }
  if (depth > NN_MAX_NESTING || !next_count(left, (size_t)(r->end - r->unused), &value->count))
    return false;
  nn_value *items = r->unused;
  r->unused += value->count;
  value->items = items;
  for (size_t i = 0; i < value->count; i++) {
    items[i].parent = value;
    if (value->kind == NN_OBJECT && !(items[i].key = next_text(left))) return false;
    if (!read_value(r, &items[i], depth + 1)) return false;
  }
  return true;
}

const nn_value *nn_read_document(nn_checker *checker, const nn_document *document) {
  nn_value *root = nn_checker_take(checker, document->value_count, sizeof *root);
  if (!root) return NULL;
  reading r = {*document, root + 1, root + document->value_count};
  bool is_whole = document->value_count && read_value(&r, root, 1);
  return nn_expect(checker, is_whole, root, "JSON") ? root : NULL;
}

/* ---- Failing ---- */

static void write_path(const nn_value *value, char *path, size_t size) {
  const nn_value *parent = value->parent;
  if (!parent) return;
  write_path(parent, path, size);
  size_t used = strlen(path);
  if (value->key) {
    snprintf(path + used, size - used, "%s%s", used ? "." : "", value->key);
  } else {
    snprintf(path + used, size - used, "[%.0f]", (double)(value - parent->items));
  }
}

bool nn_expect(nn_checker *checker, bool holds, const nn_value *value, const char *format, ...) {
  if (checker->status != NN_OK || !value) return false;
  if (holds) return true;
  char path[120] = "", expected[200];
  write_path(value, path, sizeof path);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(expected, sizeof expected, format, arguments);
  va_end(arguments);
  checker->status = value->parent
                        ? nn_fail(checker->message, NN_INVALID, "'%s' must be %s", path, expected)
                        : nn_fail(checker->message, NN_INVALID, "it must be %s", expected);
  return false;
}

/* ---- Typed access ---- */

static bool is(const nn_value *value, nn_value_kind kind) { return value && value->kind == kind; }

const nn_value *nn_optional_member(nn_checker *checker, const nn_value *object, const char *key) {
  if (!nn_expect(checker, is(object, NN_OBJECT), object, "an object")) return NULL;
  const nn_value *found = NULL;
  for (const nn_value *item = object->items; item < object->items + object->count; item++) {
    if (strcmp(item->key, key) != 0) continue;
    if (!nn_expect(checker, !found, item, "there only once")) return NULL;
    found = item;
  }
  return found;
}

const nn_value *nn_member(nn_checker *checker, const nn_value *object, const char *key) {
  const nn_value *found = nn_optional_member(checker, object, key);
  if (object) nn_expect(checker, found, &(nn_value){.parent = object, .key = key}, "there");
  return found;
}

const nn_value *nn_nullable_member(nn_checker *checker, const nn_value *object, const char *key) {
  const nn_value *found = nn_member(checker, object, key);
  return is(found, NN_NULL) ? NULL : found;
}

size_t nn_list_length(nn_checker *checker, const nn_value *list, size_t least) {
  nn_expect(checker, !is(list, NN_NUMBERS), list, "a list, but not of numbers");
  nn_expect(checker, is(list, NN_LIST), list, "a list");
  return nn_expect(checker, list && list->count >= least, list, "a list that is not empty")
             ? list->count
             : 0;
}

bool nn_flag(nn_checker *checker, const nn_value *value) {
  nn_expect(checker, is(value, NN_TRUE) || is(value, NN_FALSE), value, "true or false");
  return is(value, NN_TRUE);
}

const char *nn_text(nn_checker *checker, const nn_value *value) {
  return nn_expect(checker, is(value, NN_TEXT), value, "text") ? value->text : "";
}

size_t nn_choice(nn_checker *checker, const nn_value *value, const char *(*name)(size_t)) {
  const char *text = nn_text(checker, value);
  for (size_t i = 0; name(i); i++)
    if (strcmp(text, name(i)) == 0) return i;
  nn_message choices = {"one of"};
  for (size_t i = 0; name(i); i++) nn_message_list(&choices, i, name(i));
  nn_expect(checker, false, value, "%s", choices.text);
  return 0;
}

double nn_float(nn_checker *checker, const nn_value *value) {
  const char *text = is(value, NN_TEXT) ? value->text : "";
  if (strcmp(text, "NaN") == 0) return NAN;
  if (strcmp(text, "Inf") == 0) return INFINITY;
  if (strcmp(text, "-Inf") == 0) return -INFINITY;
  bool holds = is(value, NN_NUMBER) && isfinite(*value->numbers);
  return nn_expect(checker, holds, value, "a number") ? *value->numbers : 0;
}

double nn_count(nn_checker *checker, const nn_value *value, double highest) {
  double number = nn_float(checker, value);
  bool holds = nn_is_whole(number, 1, highest);
  return nn_expect(checker, holds, value, "a whole number from 1 to %.0f", highest) ? number : 0;
}

const double *nn_floats(nn_checker *checker, const nn_value *list, size_t *count) {
  *count = 0;
  if (is(list, NN_NUMBERS)) {
    for (size_t i = 0; i < list->count; i++)
      if (!nn_expect(checker, isfinite(list->numbers[i]), list, "a list of numbers")) return NULL;
    *count = list->count;
    return list->numbers;
  }
  size_t length = nn_list_length(checker, list, 0);
  double *numbers = length ? nn_checker_take(checker, length, sizeof *numbers) : NULL;
  if (numbers) *count = length;
  for (size_t i = 0; i < *count; i++) numbers[i] = nn_float(checker, &list->items[i]);
  return numbers;
}

static int by_text(const void *a, const void *b) {
  return strcmp(((const struct nn_name *)a)->text, ((const struct nn_name *)b)->text);
}

nn_names nn_distinct(nn_checker *checker, const nn_value *list, size_t least, const char *key) {
  size_t count = nn_list_length(checker, list, least);
  struct nn_name *names = nn_checker_take(checker, count, sizeof *names);
  if (!names) return (nn_names){0};
  for (size_t i = 0; i < count; i++) {
    const nn_value *item = &list->items[i];
    names[i] = (struct nn_name){nn_text(checker, key ? nn_member(checker, item, key) : item), i};
  }
  qsort(names, count, sizeof *names, by_text);
  for (size_t i = 1; i < count; i++) {
    nn_expect(checker, by_text(&names[i - 1], &names[i]), list, "a list without '%s' twice",
              names[i].text);
  }
  return (nn_names){count, names};
}

size_t nn_position(nn_checker *checker, const nn_value *value, nn_names names,
                   const char *described) {
  struct nn_name wanted = {nn_text(checker, value), 0};
  const struct nn_name *found =
      names.count ? bsearch(&wanted, names.sorted, names.count, sizeof wanted, by_text) : NULL;
  return nn_expect(checker, found, value, "%s", described) ? found->position : 0;
}

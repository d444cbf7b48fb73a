/* Sets rows aside: a share for validation, or folds. Rows of case weight 0 take no part. */
#include "trainer.h"

#include <stdlib.h>

#include "../support/random.h"
#include "../support/table.h"

enum { HOLD_OUT_STREAM, FOLD_STREAM };

typedef struct {
  double stratum, lot;
  uint32_t row;
} entry;

static int compare(const void *a, const void *b) {
  const entry *x = a, *y = b;
  if (x->stratum != y->stratum) return x->stratum < y->stratum ? -1 : 1;
  if (x->lot != y->lot) return x->lot < y->lot ? -1 : 1;
  return (x->row > y->row) - (x->row < y->row);
}

/* Rows share a class where their 0/1 targets are the same, as far as a sum can tell. */
static double class_of(const nn_problem *problem, size_t row) {
  double code = 0;
  for (size_t j = 0; j < nn_output_count(problem->layout); j++) {
    code += nn_table_at(problem->targets, row, j) * sqrt((double)j + 2);
  }
  return code;
}

typedef struct {
  nn_arena arena;
  entry *entries; /* NULL for lack of memory */
  size_t count;
  bool has_classes;
} ordering;

/* By class or else, if asked, by the first target's size. At random among equals. */
static ordering order_rows(const nn_problem *problem, bool by_size, nn_random *random) {
  ordering o = {.has_classes = nn_targets_are_binary(problem->targets, problem->rows,
                                                     nn_output_count(problem->layout))};
  o.entries = nn_arena_take(&o.arena, problem->rows, sizeof(entry));
  for (size_t i = 0; o.entries && i < problem->rows; i++) {
    if (nn_case_weight(problem, i) == 0) continue;
    double stratum = o.has_classes ? class_of(problem, i)
                     : by_size     ? nn_table_at(problem->targets, i, 0)
                                   : 0;
    o.entries[o.count++] = (entry){isnan(stratum) ? 0 : stratum, nn_uniform(random), (uint32_t)i};
  }
  if (o.entries) qsort(o.entries, o.count, sizeof(entry), compare);
  return o;
}

/* Holds out that share of each class, rounded, but never its last row. */
static size_t hold_out_of_classes(const ordering *o, double share, bool *held_out) {
  size_t held = 0;
  for (size_t first = 0, end; first < o->count; first = end) {
    for (end = first; end < o->count && o->entries[end].stratum == o->entries[first].stratum;)
      end++;
    size_t taken = nn_min_size((size_t)(share * (double)(end - first) + 0.5), end - first - 1);
    for (size_t i = first; i < first + taken; i++) held_out[o->entries[i].row] = true;
    held += taken;
  }
  return held;
}

nn_status nn_hold_out(const nn_problem *problem, double share, double seed, bool *held_out,
                      nn_message *message) {
  if (!(share > 0 && share < 1)) {
    return nn_fail(message, NN_INVALID,
                   "'validation' must be a share above 0 and below 1, or rows.");
  }
  nn_status status = nn_check_case_weights(problem, message);
  if (status != NN_OK) return status;
  nn_random random = nn_random_from(seed, HOLD_OUT_STREAM);
  ordering o = order_rows(problem, false, &random);
  if (!o.entries) return nn_fail_for_memory(message);
  memset(held_out, 0, problem->rows * sizeof *held_out);
  size_t held = hold_out_of_classes(&o, share, held_out);
  nn_arena_free(o.arena);
  if (held > 0) return NN_OK;
  return nn_fail(message, NN_INVALID,
                 "'validation' is too small a share to hold out any of these %.0f rows.",
                 (double)o.count);
}

bool nn_draw_folds(const nn_problem *problem, size_t fold_count, double seed,
                   int32_t *fold_of_row) {
  nn_random random = nn_random_from(seed, FOLD_STREAM);
  ordering o = order_rows(problem, true, &random);
  if (!o.entries) return false;
  /* Neighbours in size form a stratum, with one row for each fold. */
  for (size_t i = 0; i < o.count && !o.has_classes; i++)
    o.entries[i].stratum = (double)(i / fold_count);
  if (!o.has_classes) qsort(o.entries, o.count, sizeof(entry), compare);
  for (size_t i = 0; i < o.count; i++) fold_of_row[o.entries[i].row] = (int32_t)(i % fold_count);
  nn_arena_free(o.arena);
  return true;
}

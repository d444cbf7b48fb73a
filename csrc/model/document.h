/* A parsed JSON document, and typed access to it whose errors say where the damage is.
 *
 * The first failure sticks. Every accessor takes NULL and then gives NULL, 0 or "", so a check
 * reads straight down and asks for the status once. */
#ifndef NN_DOCUMENT_H
#define NN_DOCUMENT_H

#include "../support/base.h"

enum { NN_MAX_TREE_DEPTH = 100, NN_MAX_NESTING = 256 };

typedef struct nn_value nn_value;
struct nn_value {
  nn_value_kind kind;
  const nn_value *parent;
  const char *key; /* in its parent, if that is an object */
  size_t count;    /* of a list's items, an object's members, or `numbers` */
  union {
    const char *text;
    const double *numbers;
    const nn_value *items;
  };
};

typedef struct {
  nn_arena arena;
  nn_status status;
  nn_message *message;
} nn_checker;

/* Texts in sorted order, each with its position in the list that it came from. */
typedef struct {
  size_t count;
  struct nn_name {
    const char *text;
    size_t position;
  } *sorted;
} nn_names;

const nn_value *nn_read_document(nn_checker *checker, const nn_document *document);
/* Zeroed memory that lasts as long as the checker, or NULL once it has failed. */
void *nn_checker_take(nn_checker *checker, size_t count, size_t size);

/* Fails with "'PATH' must be ..." unless `holds`. Gives whether all is still well. */
__attribute__((format(printf, 4, 5))) bool nn_expect(nn_checker *checker, bool holds,
                                                     const nn_value *value, const char *format,
                                                     ...);

const nn_value *nn_optional_member(nn_checker *checker, const nn_value *object, const char *key);
const nn_value *nn_member(nn_checker *checker, const nn_value *object, const char *key);
/* A member that must be there, but gives NULL if it is null. */
const nn_value *nn_nullable_member(nn_checker *checker, const nn_value *object, const char *key);

size_t nn_list_length(nn_checker *checker, const nn_value *list, size_t least);
bool nn_flag(nn_checker *checker, const nn_value *value);
const char *nn_text(nn_checker *checker, const nn_value *value);
/* The text's index in one of the core's lists of names. */
size_t nn_choice(nn_checker *checker, const nn_value *value, const char *(*name)(size_t));
double nn_float(nn_checker *checker, const nn_value *value);
double nn_count(nn_checker *checker, const nn_value *value, double highest); /* from 1 */
const double *nn_floats(nn_checker *checker, const nn_value *list, size_t *count);

/* Indexes a list of distinct texts or, with `key`, that member of each object in a list. */
nn_names nn_distinct(nn_checker *checker, const nn_value *list, size_t least, const char *key);
/* The position of the value's text among the names, which the error calls `described`. */
size_t nn_position(nn_checker *checker, const nn_value *value, nn_names names,
                   const char *described);

#endif

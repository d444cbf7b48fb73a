/* The part of a model file that codes the predictors: columns, factors and trees. */
#include "model_coding.h"

static const struct {
  const char *name;
  size_t least, most; /* arguments */
} functions[] = {
    {"+", 2, 2},     {"-", 1, 2},       {"*", 2, 2},     {"/", 2, 2},     {"^", 2, 2},
    {"%%", 2, 2},    {"%/%", 2, 2},     {"pmin", 2, 2},  {"pmax", 2, 2},  {"<", 2, 2},
    {"<=", 2, 2},    {">", 2, 2},       {">=", 2, 2},    {"==", 2, 2},    {"!=", 2, 2},
    {"&", 2, 2},     {"|", 2, 2},       {"!", 1, 1},     {"abs", 1, 1},   {"sign", 1, 1},
    {"sqrt", 1, 1},  {"floor", 1, 1},   {"trunc", 1, 1}, {"round", 1, 2}, {"exp", 1, 1},
    {"expm1", 1, 1}, {"ceiling", 1, 1}, {"log", 1, 1},   {"log1p", 1, 1}, {"log2", 1, 1},
    {"log10", 1, 1}, {"ifelse", 3, 3},  {"sin", 1, 1},   {"cos", 1, 1},   {"tan", 1, 1},
    {"asin", 1, 1},  {"acos", 1, 1},    {"atan", 1, 1},  {"sinh", 1, 1},  {"cosh", 1, 1},
    {"tanh", 1, 1},  {"is.na", 1, 1}};

typedef enum { NUMBER_COLUMN, DATE_COLUMN, DATETIME_COLUMN, CATEGORY_COLUMN } column_type;

static const char *column_type_name(size_t type) {
  return (const char *[]){"number", "date", "datetime", "category", NULL}[type];
}

typedef struct {
  nn_checker *checker;
  nn_names columns, factors;
  bool *is_category; /* of each column */
  nn_names *levels;  /* of each factor */
} coding;

static bool is_well(const coding *c) { return c->checker->status == NN_OK; }

static bool check_tree(const coding *c, const nn_value *node, size_t depth);

static void check_call(const coding *c, const nn_value *node, size_t depth) {
  nn_checker *checker = c->checker;
  const nn_value *call = nn_member(checker, node, "call"), *args = nn_member(checker, node, "args");
  const char *name = nn_text(checker, call);
  size_t count = nn_list_length(checker, args, 1), labels = 0;
  bool is_listed = false;
  for (size_t i = 0; i < NN_COUNT(functions) && !is_listed; i++) {
    is_listed = strcmp(name, functions[i].name) == 0 && count >= functions[i].least &&
                count <= functions[i].most;
  }
  nn_expect(checker, is_listed, call,
            "a function that the format has, unlike %s() of %.0f argument(s)", name, (double)count);
  for (size_t i = 0; i < count; i++) labels += check_tree(c, &args->items[i], depth + 1);
  bool compares = strcmp(name, "==") == 0 || strcmp(name, "!=") == 0;
  nn_expect(checker, labels == 0 || (labels == 2 && compares), args,
            "numbers, or two labels to compare");
}

/* Gives whether the tree's values are labels. */
static bool check_tree(const coding *c, const nn_value *node, size_t depth) {
  nn_checker *checker = c->checker;
  const nn_value *column = nn_optional_member(checker, node, "column"),
                 *number = nn_optional_member(checker, node, "number"),
                 *text = nn_optional_member(checker, node, "text"),
                 *factor = nn_optional_member(checker, node, "factor"),
                 *call = nn_optional_member(checker, node, "call");
  nn_expect(checker, !!column + !!number + !!text + !!factor + !!call == 1, node,
            "one of a column, a number, a text, a factor and a call");
  if (!nn_expect(checker, depth <= NN_MAX_TREE_DEPTH, node, "at most %d nodes deep",
                 NN_MAX_TREE_DEPTH))
    return false;
  if (column) {
    size_t at = nn_position(checker, column, c->columns, "a name in 'columns'");
    return is_well(c) && c->is_category[at];
  }
  if (factor) {
    size_t at = nn_position(checker, factor, c->factors, "a name in 'factors', used in an input");
    const nn_value *level = nn_member(checker, node, "level");
    if (is_well(c)) nn_position(checker, level, c->levels[at], "one of the factor's levels");
  }
  if (call) check_call(c, node, depth);
  nn_float(checker, number);
  nn_text(checker, text);
  return text;
}

/* Users know a predictor by its name, so a failure gives that too. */
static void check_predictor(const coding *c, const nn_value *entry, bool may_be_labels) {
  nn_checker *checker = c->checker;
  const char *name = nn_text(checker, nn_member(checker, entry, "name"));
  const nn_value *tree = nn_member(checker, entry, "value");
  if (!is_well(c)) return;
  bool is_labels = check_tree(c, tree, 1);
  if (nn_expect(checker, may_be_labels || !is_labels, tree, "a tree that gives numbers")) return;
  nn_message cause = *checker->message;
  nn_fail(checker->message, checker->status, "in the predictor '%.60s', %s", name, cause.text);
}

size_t nn_check_coding(nn_checker *checker, const nn_value *root) {
  const nn_value *columns = nn_member(checker, root, "columns"),
                 *factors = nn_member(checker, root, "factors"),
                 *inputs = nn_member(checker, root, "inputs");
  coding c = {.checker = checker, .columns = nn_distinct(checker, columns, 1, "name")};
  nn_names factor_names = nn_distinct(checker, factors, 0, "name");
  c.is_category = nn_checker_take(checker, c.columns.count, sizeof *c.is_category);
  c.levels = nn_checker_take(checker, factor_names.count, sizeof *c.levels);
  if (!is_well(&c)) return 0;

  for (size_t i = 0; i < c.columns.count; i++) {
    const nn_value *column = &columns->items[i];
    size_t type = nn_choice(checker, nn_member(checker, column, "type"), column_type_name);
    const nn_value *naive = nn_optional_member(checker, column, "naive");
    nn_expect(checker, !nn_flag(checker, naive) || type == DATETIME_COLUMN, naive,
              "on a datetime column");
    c.is_category[i] = type == CATEGORY_COLUMN;
  }
  for (size_t i = 0; i < factor_names.count; i++) {
    check_predictor(&c, &factors->items[i], true);
    c.levels[i] = nn_distinct(checker, nn_member(checker, &factors->items[i], "levels"), 1, NULL);
  }
  c.factors = factor_names; /* only now, since a factor's own tree holds no factor */
  size_t count = nn_list_length(checker, inputs, 1);
  for (size_t i = 0; i < count; i++) check_predictor(&c, &inputs->items[i], false);
  return count;
}

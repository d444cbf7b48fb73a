# The model file's coding of predictors: trees over a fixed list of functions. They are checked and
# evaluated here, and never become R code.

tree_arities <- local({
  unary <- c(
    "!", "abs", "sign", "sqrt", "floor", "ceiling", "trunc", "round", "exp", "expm1", "log",
    "log1p", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"
  )
  binary <- c(
    "+", "*", "/", "^", "%%", "%/%", "pmin", "pmax", "<", "<=", ">", ">=", "==", "!=", "&", "|"
  )
  arities <- c(rep(list(1L), length(unary)), rep(list(2L), length(binary)), list(1:2, 3L))
  stats::setNames(arities, c(unary, binary, "-", "ifelse"))
})

# Gives the checked `columns` (a type by name), `factors` (by name) and `inputs` of a document.
read_trees <- function(document) {
  entries <- function(key, least, read) {
    objects <- field(document, key, list_of(an_object, least))
    stats::setNames(lapply(objects, read), vapply(objects, field, "", "name", a_string))
  }
  types <- one_of(c("number", "date", "datetime", "category"))
  trees <- list(columns = unlist(entries("columns", 1L, function(x) field(x, "type", types))))
  factors <- entries("factors", 0L, function(entry) {
    list(
      value = read_node(field(entry, "value", an_object), trees, may_be_label = TRUE),
      levels = field(entry, "levels", distinct_strings)
    )
  })
  if (anyDuplicated(names(trees$columns))) damaged("'columns' repeats a name")
  if (anyDuplicated(names(factors))) damaged("'factors' repeats a name")
  trees$factors <- factors
  trees$inputs <- entries("inputs", 1L, function(x) read_node(field(x, "value", an_object), trees))
  trees
}

read_node <- function(node, trees, may_be_label = FALSE, depth = 1L) {
  if (depth > 100L) damaged("a 'value' is more than 100 nodes deep")
  kind <- intersect(c("column", "number", "text", "factor", "call"), names(node))
  if (length(kind) != 1L) damaged("a 'value' has a node of no known kind")
  node <- switch(kind,
    column = list(column = field(node, "column", one_of(names(trees$columns)))),
    number = list(number = field(node, "number", a_float)),
    text = list(text = field(node, "text", a_string)),
    factor = {
      name <- field(node, "factor", one_of(names(trees$factors)))
      list(factor = name, level = field(node, "level", one_of(entry(trees$factors, name)$levels)))
    },
    call = read_call(node, trees, depth)
  )
  if (!may_be_label && is_label(node, trees)) damaged("a 'value' uses a label as a number")
  node
}

read_call <- function(node, trees, depth) {
  name <- field(node, "call", one_of(names(tree_arities)))
  args <- field(node, "args", list_of(an_object))
  if (!length(args) %in% tree_arities[[name]]) damaged("'args' does not fit the call '%s'", name)
  args <- lapply(args, read_node, trees, name %in% c("==", "!="), depth + 1L)
  if (length(unique(vapply(args, is_label, NA, trees))) > 1L) {
    damaged("'args' compares a label with a number")
  }
  list(call = name, args = args)
}

is_label <- function(node, trees) {
  !is.null(node$text) || (!is.null(node$column) && entry(trees$columns, node$column) == "category")
}

# Unlike `[[`, this finds the empty name too.
entry <- function(entries, name) {
  entries[[match(name, names(entries))]]
}

# `data` has the trees' columns, in their order.
evaluate_trees <- function(trees, data) {
  columns <- Map(names(trees$columns), trees$columns, data, f = function(name, kind, value) {
    if (kind == "category") {
      return(value)
    }
    if (inherits(value, "POSIXlt")) value <- as.POSIXct(value)
    c(code_variable(list(name = name, kind = kind, width = 1L), value))
  })
  evaluate <- function(node) {
    switch(names(node)[1L],
      column = entry(columns, node$column),
      number = ,
      text = rep_len(node[[1L]], nrow(data)),
      factor = as.double(entry(labels, node$factor) == node$level),
      call = as.double(do.call(get(node$call, baseenv()), lapply(node$args, function(argument) {
        value <- evaluate(argument)
        if (is_label(argument, trees)) as.character(value) else value
      })))
    )
  }
  labels <- Map(names(trees$factors), trees$factors, f = function(name, factor) {
    variable <- list(name = name, kind = "category", levels = factor$levels)
    factor$levels[code_variable(variable, evaluate(factor$value))]
  })
  matrix(vapply(trees$inputs, evaluate, numeric(nrow(data))), ncol = length(trees$inputs))
}

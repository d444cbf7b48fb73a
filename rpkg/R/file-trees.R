# The model file's coding of predictors: trees over a fixed list of functions, which never become R
# code. `trees` has `columns` (a type by name), `naive` (the names of times without a zone),
# `factors` and `inputs`.

read_trees <- function(document) {
  by_name <- function(entries, read) {
    stats::setNames(lapply(entries, read), vapply(entries, `[[`, "", "name"))
  }
  list(
    columns = unlist(by_name(document$columns, function(entry) entry$type)),
    naive = unlist(lapply(document$columns, function(x) if (isTRUE(x[["naive"]])) x$name)),
    factors = by_name(document$factors, function(entry) {
      list(value = read_node(entry$value), levels = unlist(entry$levels))
    }),
    inputs = by_name(document$inputs, function(entry) read_node(entry$value))
  )
}

# Drops unknown keys, so that a node's first name is its kind.
read_node <- function(node) {
  kind <- names(node)[names(node) %in% c("column", "number", "text", "factor", "call")]
  switch(kind,
    number = list(number = read_float(node$number)),
    factor = node[c("factor", "level")],
    call = list(call = node$call, args = lapply(node$args, read_node)),
    node[kind]
  )
}

plain_trees <- function(names) {
  columns <- stats::setNames(nm = names)
  list(
    columns = vapply(columns, function(name) "number", ""), factors = list(),
    inputs = lapply(columns, function(name) list(column = name))
  )
}

# Gives a function that finds a value by its name in constant time. Any text can be a name.
finder <- function(values) {
  key <- function(names) `Encoding<-`(paste0(".", names), "unknown")
  table <- list2env(stats::setNames(values, key(names(values))[seq_along(values)]))
  function(name) table[[key(name)]]
}

# `data` has the trees' columns, in their order.
evaluate_trees <- function(trees, data) {
  names <- names(trees$columns)
  column <- finder(Map(tree_column, names, trees$columns, names %in% trees$naive, data))
  given <- finder(stats::setNames(as.list(data), names))
  type <- finder(as.list(trees$columns))
  rows <- nrow(data)
  evaluate <- function(node) {
    switch(names(node)[1L],
      column = column(node$column),
      number = ,
      text = rep_len(node[[1L]], rows),
      factor = as.double(labels(node$factor) == node$level),
      call = as.double(do.call(get(node$call, baseenv()), lapply(node$args, argument)))
    )
  }
  argument <- function(node) {
    value <- evaluate(node)
    if (!is.null(node$column) && type(node$column) == "category") as_text(value) else value
  }
  labels <- finder(Map(names(trees$factors), trees$factors, f = function(name, factor) {
    variable <- list(name = name, kind = "category", levels = factor$levels)
    source <- factor$value$column # as it is given, since a double may not hold a 64-bit integer
    is_id <- !is.null(source) && inherits(given(source), "integer64")
    factor$levels[code_variable(variable, if (is_id) given(source) else evaluate(factor$value))]
  }))
  matrix(vapply(trees$inputs, evaluate, numeric(rows)), ncol = length(trees$inputs))
}

tree_column <- function(name, kind, is_naive, value) {
  if (kind == "category") {
    return(value)
  }
  if (is_naive && inherits(value, "POSIXt")) {
    clock <- as.POSIXlt(value) # the time on the wall, in the column's own zone
    seconds <- as.double(as.Date(clock)) * 86400 + clock$hour * 3600 + clock$min * 60 + clock$sec
    return(seconds)
  }
  if (inherits(value, "POSIXlt")) value <- as.POSIXct(value)
  if (inherits(value, "integer64")) value <- suppressWarnings(as.double(value))
  c(code_variable(list(name = name, kind = kind, width = 1L), value))
}

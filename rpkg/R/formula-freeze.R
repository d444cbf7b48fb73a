# Makes a transform mean on new data what it meant in training.

# Replaces what is computed from a whole column, such as mean(a) or the centre of scale(a), and what
# comes from the workspace, by its value.
freeze <- function(code, data, env) {
  if (!is.language(code) || (is.name(code) && as.character(code) %in% c("", names(data)))) {
    return(code)
  }
  value <- tryCatch(suppressWarnings(eval(code, data, env)), error = function(error) NULL)
  is_per_row <- NROW(value) == nrow(data) && any(all.vars(code) %in% names(data))
  if (!is.null(value) && is.atomic(value) && !is_per_row) {
    return(value)
  }
  if (is.name(code) || is_call_to(code, "function")) {
    return(code)
  }
  code <- as.call(c(code[[1L]], lapply(as.list(code)[-1L], freeze, data, env)))
  stats::makepredictcall(value, code)
}

# The text in code must be in the data's representation, or the two would not compare equal.
clean_code <- function(code) {
  if (is.character(code)) {
    return(clean_column(code))
  }
  if (is.call(code)) {
    for (i in which(vapply(as.list(code), mode, "") %in% c("call", "(", "character"))) {
      code[[i]] <- clean_code(code[[i]])
    }
  }
  code
}

# The names in code that do not stand for columns of `data`.
outside_names <- function(code, data) {
  names <- all.names(code)
  names[!names %in% intersect(all.vars(code), names(data))]
}

# An environment with copies of the user's own functions and values that `names` refer to, and of
# what those functions use in turn. It holds nothing else, since saveRDS() would take that along.
capture <- function(names, env, enclosing = list()) {
  top <- topenv(env)
  captured <- new.env(parent = top)
  for (name in unique(names)) {
    home <- env
    while (!identical(home, top) && !exists(name, home, inherits = FALSE)) home <- parent.env(home)
    if (isNamespace(home) || !exists(name, home, inherits = FALSE)) next
    value <- tryCatch(get(name, home), error = function(error) NULL) # a missing argument
    captured[[name]] <- captured_value(value, enclosing)
  }
  captured
}

# `enclosing` pairs the functions that are being copied with their new environments, for recursion.
captured_value <- function(value, enclosing) {
  if (is.character(value)) {
    return(clean_column(value))
  }
  if (is.list(value) && !is.object(value)) {
    value[] <- lapply(value, captured_value, enclosing)
  }
  if (typeof(value) != "closure" || is.object(value) || isNamespace(environment(value))) {
    return(value)
  }
  known <- Find(function(pair) identical(pair$original, value), enclosing)
  home <- known$home %||% new.env()
  if (is.null(known)) {
    enclosing <- c(enclosing, list(list(original = value, home = home)))
    parent.env(home) <- capture(codetools::findGlobals(value), environment(value), enclosing)
  }
  as.function(c(formals(value), list(clean_code(body(value)))), home)
}

# What freezing cannot mend, such as rank(a), d$a or filling gaps with a mean, gives another value
# for a row on its own.
check_rowwise <- function(variable, value, data, env) {
  on <- function(rows) evaluate_variable(variable$code, "", rows, env, "data")
  agrees <- function(row, rows, whole) {
    alone <- on(rows[row, , drop = FALSE])
    among <- take_rows(whole, row)
    all(is.na(alone), is.na(among)) || isTRUE(all.equal(comparable(alone), comparable(among)))
  }
  rows <- telling_rows(c(list(value), data))
  passes <- function(test, on_error) tryCatch(suppressWarnings(test), error = function(e) on_error)
  sample <- data[rows, , drop = FALSE]
  expected <- take_rows(value, rows)
  is_rowwise <- passes(all(vapply(seq_along(rows), agrees, NA, sample, expected)), FALSE)
  # New data may have gaps where the training data has none.
  for (j in seq_along(sample)) {
    gapped <- sample[c(1L, seq_along(rows)), , drop = FALSE]
    gapped[1L, j] <- NA
    is_rowwise <- is_rowwise && passes(agrees(1L, gapped, on(gapped)), TRUE)
  }
  if (!is_rowwise) {
    refuse(
      "The predictor '%s' cannot be computed from one row of 'data' alone. %s",
      variable$name, "Make it a column of 'data'."
    )
  }
}

comparable <- function(value) {
  if (is_category(value)) as_text(value) else as.double(bare_numbers(value, ""))
}

# Extremes and gaps bring in rare cases, which evenly spaced rows would miss.
telling_rows <- function(columns) {
  special <- lapply(Filter(is.atomic, columns), function(column) {
    if (is.matrix(column)) column <- column[, 1L]
    ranks <- if (is.character(column)) match(column, column) else as.vector(unclass(column))
    c(which.min(ranks), which.max(ranks), which.max(is.na(column)))
  })
  unique(c(round(seq(1, NROW(columns[[1L]]), length.out = 4L)), unlist(special)))
}

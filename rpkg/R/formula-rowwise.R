# Refuses a transform that looks at other rows, which would mean something else on new data.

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
    bare <- with_bare_columns(variable$code, names(data))
    advice <- c("Write", bare)
    if (identical(bare, variable$code)) advice <- "Make it a column of 'data', and write its name"
    refuse(
      "The predictor '%s' cannot be computed from one row of 'data' alone. %s.",
      variable$name, paste(advice, collapse = " ")
    )
  }
}

# d$a stands for the training data's column, whatever data is given later.
is_taken_column <- function(code, columns) {
  (is_call_to(code, "$") || (is_call_to(code, "[[") && is.character(code[[3L]]))) &&
    as.character(code[[3L]]) %in% columns
}

with_bare_columns <- function(code, columns) {
  if (is_taken_column(code, columns)) {
    return(as.name(code[[3L]]))
  }
  if (is.call(code)) as.call(lapply(as.list(code), with_bare_columns, columns)) else code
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

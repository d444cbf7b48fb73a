# The left side of a formula: the response matrix and the outputs' labels.

build_response <- function(side, data, env) {
  parts <- response_parts(side)
  labels <- vapply(parts, deparse1, "", backtick = TRUE, control = NULL)
  names <- vapply(parts, variable_name, "")
  values <- Map(evaluate_variable, parts, names, MoreArgs = list(data, env, "data"))
  is_categorical <- vapply(values, is_category, NA)
  if (any(is_categorical)) {
    if (length(parts) > 1L || NCOL(values[[1L]]) > 1L) {
      refuse("The categorical response '%s' must stand alone.", names[is_categorical][1L])
    }
    return(class_response(values[[1L]], names))
  }
  if (any(lengths(values) != nrow(data))) {
    expand <- function(names) unlist(Map(matrix_column_names, values, names), use.names = FALSE)
    labels <- expand(labels)
    names <- expand(names)
  }
  matrix <- unlist(Map(bare_numbers, values, names[seq_along(values)]), use.names = FALSE)
  dim(matrix) <- c(nrow(data), length(names))
  dimnames(matrix) <- list(response_row_names(data), names)
  list(matrix = matrix, labels = labels)
}

# neuralnet's come from model.frame(), which from R 4.6 leaves exactly two automatic ones out.
response_row_names <- function(data) {
  if (nrow(data) != 2L) {
    return(row.names(data))
  }
  stub <- structure(list(y = 1:2), row.names = .row_names_info(data, 0L), class = "data.frame")
  rownames(as.matrix(stats::model.frame(~y, stub)))
}

# Only a sum's top-level terms are outputs. Every other operator is arithmetic.
response_parts <- function(side) {
  parts <- list()
  repeat {
    while (is_call_to(side, "(")) side <- side[[2L]]
    if (!is_call_to(side, "+") || length(side) != 3L) break
    parts <- c(response_parts(side[[3L]]), parts)
    side <- side[[2L]]
  }
  if (!is.language(side)) {
    refuse("The response in 'formula' has the constant %s. Put arithmetic in I().", deparse1(side))
  }
  unique(c(side, parts))
}

is_call_to <- function(code, name) {
  is.call(code) && identical(code[[1L]], as.name(name))
}

matrix_column_names <- function(value, name) {
  if (NCOL(value) == 1L) {
    return(name)
  }
  given <- colnames(value) %||% character(ncol(value))
  ifelse(nzchar(given), given, paste0(name, seq_along(given)))
}

# One output for each class that is present, in the sorted order of the labels.
class_response <- function(value, name) {
  labels <- as.character(value)
  check_no_missing(labels, name)
  classes <- sort(unique(labels))
  if (length(classes) < 2L) refuse("The response '%s' has only one class.", name)
  # Whole numbers alone are taken for the names of classes.
  if (!is.factor(value) && !all(grepl("^[0-9]+$", classes, useBytes = TRUE))) {
    check_not_misread(classes, "response", name)
  }
  rows <- seq_along(labels)
  matrix <- matrix(FALSE, length(rows), length(classes), dimnames = list(rows, classes))
  matrix[cbind(rows, match(labels, classes))] <- TRUE
  list(
    matrix = matrix, labels = classes,
    classes = list(levels = levels(value) %||% classes, ordered = is.ordered(value))
  )
}

check_no_missing <- function(values, name) {
  if (anyNA(values)) refuse_value(name, NA, which.max(is.na(values)))
}

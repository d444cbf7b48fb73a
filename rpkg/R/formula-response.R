# The left side of a formula: the response matrix and the outputs' labels.

# Gives the parts' `values` on all rows, by name, and their `labels`.
read_response <- function(side, data, env) {
  parts <- response_parts(side)
  names <- vapply(parts, variable_name, "")
  if (is.call(side)) {
    columns <- unclass(data)
    for (j in which(names(data) %in% all.vars(side))) {
      if (is.object(columns[[j]])) columns[[j]] <- bare_column(columns[[j]], names(data)[j])
    }
    data <- as_frame(columns, .row_names_info(data, 0L))
  }
  values <- `names<-`(parts, names)
  labels <- names
  for (i in seq_along(parts)) {
    values[[i]] <- evaluate_variable(parts[[i]], names[i], data, env, "data")
    labels[i] <- deparse1(parts[[i]], backtick = TRUE, control = NULL)
  }
  list(values = values, is_column = is.name(parts[[1L]]), labels = labels)
}

build_response <- function(response, data, rows) {
  values <- response$values
  names <- names(values)
  labels <- response$labels
  is_categorical <- vapply(values, is_category, NA)
  if (any(is_categorical)) {
    if (length(values) > 1L || NCOL(values[[1L]]) > 1L) {
      refuse("The categorical response '%s' must stand alone.", names[is_categorical][1L])
    }
    return(class_response(values[[1L]], names, response$is_column, rows))
  }
  if (any(lengths(values) != length(rows))) {
    expand <- function(names) unlist(Map(matrix_column_names, values, names), use.names = FALSE)
    labels <- expand(labels)
    names <- expand(names)
  }
  for (i in seq_along(values)) values[[i]] <- bare_numbers(values[[i]], names[i])
  matrix <- unlist(values, use.names = FALSE)
  dim(matrix) <- c(length(rows), length(names))
  check_finite(matrix, names, rows)
  dimnames(matrix) <- list(response_row_names(data), names)
  list(matrix = matrix, labels = labels)
}

# neuralnet's come from model.frame(), which from R 4.6 leaves exactly two automatic ones out.
response_row_names <- function(data) {
  if (.row_names_info(data, 2L) != 2L) {
    return(row.names(data))
  }
  stub <- structure(list(y = 1:2), row.names = .row_names_info(data, 0L), class = "data.frame")
  rownames(as.matrix(stats::model.frame(~y, stub)))
}

# Only a sum's top-level terms are outputs. Every other operator is arithmetic.
response_parts <- function(side) {
  if (is.name(side)) {
    return(list(side))
  }
  parts <- lapply(summands(side, "+")$parts, function(part) {
    if (!is.language(part)) {
      refuse("The response has the constant %s. Put arithmetic inside I().", deparse1(part))
    }
    if (is_call_to(part, "(")) response_parts(part[[2L]]) else list(part)
  })
  unique(unlist(parts, recursive = FALSE))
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
class_response <- function(value, name, is_column, rows) {
  labels <- as.character(value)
  check_no_missing(labels, name, rows)
  # Classes keep the user's own bytes, so that predictions compare equal with the data.
  distinct <- function(labels) labels[!duplicated(as_text(labels))]
  levels <- distinct(levels(value) %||% sort(unique(labels)))
  classes <- sort(levels[unique(match_text(unique(labels), levels))])
  if (length(classes) < 2L) refuse("The response '%s' has only one class.", name)
  check_column_count(length(classes), name)
  if (is_column) check_classes(value, classes, name)
  rows <- seq_along(labels)
  matrix <- matrix(FALSE, length(rows), length(classes), dimnames = list(rows, classes))
  matrix[cbind(rows, match_text(labels, classes))] <- TRUE
  list(
    matrix = matrix, labels = classes, classes = list(levels = levels, ordered = is.ordered(value))
  )
}

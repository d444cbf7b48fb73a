# Finds a fit's inputs in new data.

# Gives `values` for the core, `rows` (their names) and, if it is wanted and is not `values` itself,
# `table`: the inputs as the matrix that neuralnet reports.
new_inputs <- function(fit, newdata, with_table) {
  labels <- fit$model.list$variables
  if (is.double(newdata) && is.matrix(newdata) && is_plain(attr(fit, "coding"))) {
    # A matrix that is ready for the core is what a loop over single rows passes.
    names <- dimnames(newdata)
    if (dim(newdata)[2L] == length(labels) && (is.null(names) || identical(names[[2L]], labels))) {
      return(list(values = newdata, rows = names[[1L]]))
    }
  }
  find_inputs(fit, newdata, labels, with_table)
}

find_inputs <- function(fit, newdata, labels, with_table) {
  coding <- attr(fit, "coding")
  if (length(coding) <= 1L) coding <- list(sources = labels) # which a script may have renamed
  if (is.atomic(newdata) && is.object(newdata)) newdata <- bare_column(newdata, "newdata")
  if (is.null(dim(newdata))) newdata <- as_table(newdata, coding$sources)
  is_frame <- is.data.frame(newdata)
  if (!is_frame && !is.matrix(newdata)) newdata <- as.matrix(newdata)
  names <- if (is_frame) names(newdata) else dimnames(newdata)[[2L]]
  if (!is_plain(coding) && !has_names(names, coding$sources) && has_names(names, labels)) {
    coding <- list(sources = labels) # already coded, as a fit's own covariate is
  }
  count <- if (is_frame) length(newdata) else dim(newdata)[2L]
  positions <- match_columns(names, count, coding$sources, training_columns(fit))
  if (!is_plain(coding)) {
    coded_inputs(as.data.frame(newdata), positions, coding, labels)
  } else if (length(labels) == 0L) {
    matrix_inputs(as.matrix(newdata[, 0L, drop = FALSE]), positions)
  } else if (is_frame) {
    frame_inputs(newdata, positions, coding$sources, with_table)
  } else {
    matrix_inputs(newdata, positions)
  }
}

is_plain <- function(coding) {
  length(coding) == 1L
}

# A vector is one row, unless the network has one predictor.
as_table <- function(newdata, sources) {
  if (is.list(newdata) && !inherits(newdata, "POSIXlt")) {
    return(as.data.frame(newdata, check.names = FALSE))
  }
  if (length(newdata) == 0L || !(is.atomic(newdata) || is.list(newdata))) {
    refuse("'newdata' must be a data frame, a matrix or a vector.")
  }
  if (length(sources) == 1L && !sources %in% names(newdata)) {
    return(list2DF(stats::setNames(list(unname(newdata)), sources)))
  }
  if (inherits(newdata, "integer64")) list2DF(as.list(newdata)) else t(newdata)
}

has_names <- function(names, wanted) {
  !anyNA(match_text(wanted, names))
}

training_columns <- function(fit) {
  outputs <- if (is.null(attr(fit, "classes"))) fit$model.list$response
  c(names(fit$data), outputs, fit$model.list$variables)
}

# By name if every source is there, and else by position, where the names do not speak against it.
match_columns <- function(names, count, sources, training) {
  positions <- match_text(sources, names)
  if (!anyNA(positions)) {
    if (count > length(sources) && anyDuplicated(names[names %in% sources])) {
      repeated <- quoted(intersect(names[duplicated(names)], sources))
      warn("'newdata' has several columns named %s. The first is used.", repeated)
    }
    return(positions)
  }
  if (count == length(sources)) {
    if (all(is_automatic(names) | as_text(names) == as_text(sources))) {
      return(seq_len(count))
    }
    if (!any(plain_name(names[!is_automatic(names)]) %in% plain_name(c(sources, training)))) {
      pairs <- toString(sprintf("'%s' as '%s'", as_text(names), as_text(sources)), width = 300)
      warn("The columns of 'newdata' are taken by position: %s. Rename them to be sure.", pairs)
      return(seq_len(count))
    }
  }
  refuse(
    "'newdata' lacks the column(s) %s. The model reads %s, and 'newdata' has %s.",
    quoted(as_text(sources[is.na(positions)])), quoted(as_text(sources)),
    if (is.null(names)) sprintf("%d without names", count) else quoted(as_text(names))
  )
}

# Blank, or what R calls a column at that position.
is_automatic <- function(names) {
  is.na(names) | !nzchar(names) | sub("^(V|X|Series )", "", as_text(names)) == seq_along(names)
}

plain_name <- function(names) {
  tolower(gsub("[^\\p{L}\\p{N}]", "", as_text(names), perl = TRUE))
}

frame_inputs <- function(newdata, positions, sources, with_table) {
  columns <- .subset(newdata, positions)
  for (j in seq_along(columns)) {
    if (!is.double(columns[[j]]) || !is.null(attributes(columns[[j]]))) {
      columns[[j]] <- plain_column(columns[[j]], sources[j])
    }
  }
  # As in training, a lone predictor that is taken from among others loses its names.
  is_lone <- length(positions) == 1L && length(newdata) > 1L && !inherits(newdata, "tbl_df")
  if (is_lone) {
    table <- as.matrix(bare_column(newdata[[positions]], sources))
    return(list(values = columns, rows = rownames(table), table = table))
  }
  rows <- given_row_names(newdata)
  table <- if (with_table) {
    given <- .subset(newdata, positions)
    if (any(vapply(given, inherits, NA, "integer64"))) given <- columns
    values <- unlist(given, use.names = FALSE)
    matrix(values, ncol = length(columns), dimnames = list(rows, names(columns)))
  }
  list(values = columns, rows = rows, table = table)
}

plain_column <- function(value, name) {
  if (is_plain_number(value)) {
    return(as.double(value))
  }
  code_variable(list(name = name, kind = "number", width = 1L), bare_column(value, name))
}

matrix_inputs <- function(newdata, positions) {
  if (!is.numeric(newdata) && !is.logical(newdata)) refuse("'newdata' must be numeric.")
  if (length(positions) < dim(newdata)[2L] || is.unsorted(positions)) {
    newdata <- if (length(positions) == 1L) {
      as.matrix(newdata[, positions])
    } else {
      newdata[, positions, drop = FALSE]
    }
  }
  list(values = as_doubles(newdata), rows = dimnames(newdata)[[1L]], table = newdata)
}

coded_inputs <- function(newdata, positions, coding, labels) {
  data <- source_columns(newdata, coding$sources, positions)
  for (name in names(coding$factors)) {
    levels <- levels(coding$factors[[name]])
    data[[name]] <- structure(
      level_numbers(data[[name]], levels, name),
      levels = levels, class = class(coding$factors[[name]])
    )
  }
  matrix <- if (is.null(coding$trees)) {
    codes <- lapply(coding$variables, `[[`, "code")
    names <- vapply(coding$variables, `[[`, "", "name")
    tables <- own_columns(codes, names, data)
    values <- with_plain_numbers(
      Map(evaluate_variable, codes, names, tables, MoreArgs = list(coding$env, "newdata"))
    )
    code_inputs(coding, values)
  } else {
    evaluate_trees(coding$trees, data)
  }
  is_lone <- length(labels) == 1L && identical(labels, coding$sources) && length(newdata) > 1L
  if (is_lone) {
    dimnames(matrix) <- dimnames(as.matrix(data[[1L]]))
  } else {
    dimnames(matrix) <- list(given_row_names(newdata), labels)
  }
  list(values = matrix, rows = rownames(matrix))
}

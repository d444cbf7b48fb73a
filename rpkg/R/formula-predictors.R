# The right side of a formula: the covariate matrix, and the coding that repeats it on new data.
#
# A coding has `sources`, the columns that it reads. Where these are not simply the inputs, it has:
#   variables  see describe_variable()
#   inputs     each a product: a matrix with a row for each part, holding a variable's number and
#              the number of its level or column
#   factors    empty copies of the factors inside transforms, as in as.numeric(f), for their levels
#   env        copies of the user's own functions and values that the transforms use
# A coding that was read from a model file has `trees` in their place.

# Gives the `terms`, the `sources`, the variables' `values` on all rows and, unless these are plain
# numbers, what the coding needs to repeat them.
read_predictors <- function(formula, data) {
  expanded <- predictor_terms(formula[[3L]], names(data), all.vars(formula[[2L]]))
  codes <- expanded$codes
  is_call <- vapply(codes, is.call, NA)
  absent <- names(codes)[!is_call & !names(codes) %in% names(data)]
  if (length(absent)) {
    refuse("'data' has no column %s. It has %s.", quoted(absent), quoted(names(data)))
  }
  sources <- as.character(names(codes))
  if (any(is_call)) {
    if (any(vapply(codes, is_taken_column, NA, names(data)))) {
      advice <- deparse1(with_bare_columns(formula, names(data)))
      refuse("Name the columns alone in 'formula': write %s.", advice)
    }
    sources <- intersect(unlist(Map(names_read, codes, sources)), names(data))
  }
  positions <- match_text(sources, names(data))
  values <- `names<-`(.subset(data, positions), sources)
  predictors <- list(terms = expanded$terms, sources = sources, values = values)
  if (!any(is_call, lengths(expanded$terms) > 1L) && all(vapply(values, is_plain_number, NA))) {
    return(predictors)
  }
  data <- source_columns(data, sources, positions)
  predictors[c("values", "coding")] <- read_variables(codes, is_call, data, environment(formula))
  predictors
}

# `data` has just the columns that the variables read.
read_variables <- function(codes, is_call, data, env) {
  names <- names(codes)
  tables <- own_columns(codes, names, data)
  codes[is_call] <- lapply(codes[is_call], clean_code)
  env <- capture(unlist(lapply(codes[is_call], all.names)), env)
  values <- Map(evaluate_variable, codes, names, tables, MoreArgs = list(env, "data"))
  codes[is_call] <- lapply(Map(freeze, codes[is_call], tables[is_call], list(env)), clean_code)
  # Much of what the code named is now in it by value.
  env <- capture(unlist(Map(outside_names, codes[is_call], tables[is_call])), env)
  transformed <- .subset(data, names(data) %in% unlist(lapply(codes[is_call], all.vars)))
  coding <- list(
    sources = names(data),
    variables = unname(Map(describe_variable, codes, names, values, tables, list(env))),
    env = env, factors = lapply(Filter(is.factor, transformed), `[`, 0L)
  )
  list(values, coding)
}

build_predictors <- function(predictors, data, rows, keep_levels) {
  values <- predictors$values
  coding <- predictors$coding
  if (is.null(coding)) {
    labels <- predictors$sources
    coding <- list(sources = labels)
    # vapply() copies whole columns, where unlist() goes element by element.
    matrix <- vapply(values, as.double, double(length(rows)), USE.NAMES = FALSE)
    dim(matrix) <- c(length(rows), length(labels))
  } else {
    coding$variables <- Map(with_levels, coding$variables, values, list(rows), keep_levels)
    terms <- split(
      match(unlist(predictors$terms), names(values)),
      rep.int(seq_along(predictors$terms), lengths(predictors$terms))
    )
    inputs <- Map(term_inputs, terms, covered_margins(terms), list(coding$variables))
    coding$inputs <- unlist(inputs, recursive = FALSE, use.names = FALSE)
    labels <- input_labels(coding, values)
    matrix <- code_inputs(coding, values)
    is_numeric <- all(vapply(coding$variables, `[[`, "", "kind") == "number")
    if (is_numeric && identical(labels, coding$sources)) coding <- coding["sources"]
  }
  check_finite(matrix, labels, rows)
  is_lone <- identical(labels, coding$sources) && length(labels) == 1L
  # neuralnet takes a lone predictor out of its data frame, which loses both kinds of names.
  dimnames(matrix) <- if (is_lone) {
    list(rownames(as.matrix(values[[1L]])), colnames(values[[1L]]) %||% "")
  } else {
    list(given_row_names(data), labels)
  }
  list(matrix = matrix, labels = labels, coding = coding)
}

term_inputs <- function(members, is_covered, variables) {
  parts <- lapply(seq_along(members), function(i) {
    variable <- variables[[members[i]]]
    if (variable$kind != "category") {
      return(seq_len(variable$width))
    }
    seq.int(1L + is_covered[i], length(variable$levels))
  })
  check_column_count(
    prod(lengths(parts)), paste(vapply(variables[members], `[[`, "", "name"), collapse = ":")
  )
  grid <- if (length(parts) == 1L) cbind(parts[[1L]]) else as.matrix(expand.grid(parts))
  lapply(seq_len(nrow(grid)), function(i) matrix(c(members, grid[i, ]), ncol = 2L))
}

check_column_count <- function(count, name) {
  if (count > 10000) {
    refuse(
      "'%s' would take %.0f columns, and the limit is 10000. %s", name, count,
      "Is it an identifier, or numbers stored as text?"
    )
  }
}

input_labels <- function(coding, values) {
  part_labels <- Map(coding$variables, values, f = function(variable, value) {
    columns <- if (variable$width > 1L) colnames(value) %||% seq_len(variable$width)
    suffixes <- variable$levels %||% columns
    if (is.null(suffixes)) variable$name else paste0(as_text(variable$name), suffixes)
  })
  vapply(coding$inputs, FUN.VALUE = "", function(input) {
    if (nrow(input) == 1L) {
      return(part_labels[[input[1L]]][input[2L]])
    }
    paste(mapply(`[`, part_labels[input[, 1L]], input[, 2L]), collapse = ":")
  })
}

code_inputs <- function(coding, values) {
  coded <- Map(code_variable, coding$variables, values)
  part <- function(variable, index) {
    value <- coded[[variable]]
    if (is.matrix(value)) value[, index] else as.double(value == index)
  }
  rows <- NROW(coded[[1L]])
  matrix <- vapply(coding$inputs, FUN.VALUE = numeric(rows), function(input) {
    product <- part(input[1L, 1L], input[1L, 2L])
    for (i in seq_len(nrow(input))[-1L]) product <- product * part(input[i, 1L], input[i, 2L])
    product
  })
  dim(matrix) <- c(rows, length(coding$inputs))
  matrix
}

given_row_names <- function(data) {
  if (.row_names_info(data) > 0L) row.names(data)
}

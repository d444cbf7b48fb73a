# The right side of a formula: the covariate matrix, and the coding that repeats it on new data.
#
# A coding has `sources`, the columns that it reads. Where these are not simply the inputs, it has:
#   variables  see describe_variable()
#   inputs     each a product: a matrix with a row for each part, holding a variable's number and
#              the number of its level or column
#   factors    empty copies of the factors inside transforms, as in as.numeric(f), for their levels
#   env        where the transforms' functions are found
# A coding that was read from a model file has `trees` in their place.

build_predictors <- function(formula, data) {
  terms <- predictor_terms(formula, data)
  if (all(vapply(terms$variables, is.name, NA)) && is.null(terms$factors)) {
    sources <- vapply(terms$variables, as.character, "")
    columns <- .subset(data, sources)
    if (all(vapply(columns, is_plain_number, NA))) {
      matrix <- as.double(unlist(columns, use.names = FALSE))
      dim(matrix) <- c(nrow(data), length(sources))
      dimnames(matrix) <- covariate_dimnames(data, sources, sources)
      return(list(matrix = matrix, labels = sources, coding = list(sources = sources)))
    }
  }
  coded_predictors(terms, data, environment(formula))
}

# Gives the variables in use and, if there are interactions, R's table of variables by terms.
predictor_terms <- function(formula, data) {
  if (identical(formula[[3L]], quote(.))) {
    # terms() takes quadratic time and memory in the number of columns.
    others <- names(data)[!names(data) %in% all.vars(formula[[2L]])]
    if (!all(nzchar(others) & !is.na(others))) refuse("'data' has a column with no name.")
    if (length(others) == 0L) refuse("'formula' has no predictors.")
    return(list(variables = lapply(others, as.name)))
  }
  terms <- tryCatch(stats::terms(formula, data = data), error = function(error) {
    refuse("'formula' is not valid: %s", conditionMessage(error))
  })
  factors <- attr(terms, "factors")
  if (!is.null(attr(terms, "offset"))) refuse("'formula' has an offset(), which a network lacks.")
  if (attr(terms, "intercept") == 0L) {
    refuse("'formula' drops the intercept ('- 1' or '+ 0'). Fix biases at 0 with 'exclude'.")
  }
  if (length(factors) == 0L) refuse("'formula' has no predictors.")
  variables <- as.list(attr(terms, "variables"))[-1L]
  if (all(attr(terms, "order") == 1L)) {
    return(list(variables = variables[(which(factors != 0L) - 1L) %% nrow(factors) + 1L]))
  }
  used <- rowSums(factors) > 0
  list(variables = variables[used], factors = factors[used, , drop = FALSE])
}

coded_predictors <- function(terms, data, env) {
  names <- vapply(terms$variables, variable_name, "")
  values <- Map(evaluate_variable, terms$variables, names, MoreArgs = list(data, env, "data"))
  variables <- Map(describe_variable, terms$variables, names, values, MoreArgs = list(data, env))
  inputs <- if (is.null(terms$factors)) {
    lapply(seq_along(variables), term_inputs, variables, 1L)
  } else {
    apply(terms$factors, 2L, simplify = FALSE, function(term) {
      term_inputs(which(term != 0L), variables, term[term != 0L])
    })
  }
  codes <- lapply(variables, `[[`, "code")
  columns_of <- function(codes) intersect(unlist(lapply(codes, all.vars)), names(data))
  transformed <- .subset(data, columns_of(Filter(is.call, codes)))
  coding <- list(
    sources = columns_of(codes), variables = variables,
    inputs = unname(unlist(inputs, recursive = FALSE)), env = env,
    factors = lapply(Filter(is.factor, transformed), `[`, 0L)
  )
  labels <- input_labels(coding, values)
  matrix <- code_inputs(coding, values)
  lone <- if (is.name(terms$variables[[1L]]) && !is_category(values[[1L]])) values[[1L]]
  dimnames(matrix) <- covariate_dimnames(data, labels, if (!is.null(lone)) names, lone)
  is_numeric <- all(vapply(variables, `[[`, "", "kind") == "number")
  if (is_numeric && identical(labels, coding$sources)) coding <- coding["sources"]
  list(matrix = matrix, labels = labels, coding = coding)
}

# `contrasts` is 1 where terms() drops a category's first level, and 2 where it keeps all.
term_inputs <- function(members, variables, contrasts) {
  parts <- Map(variables[members], contrasts, f = function(variable, contrast) {
    if (variable$kind != "category") {
      return(seq_len(variable$width))
    }
    seq.int(if (contrast == 1L) 2L else 1L, length(variable$levels))
  })
  if (prod(lengths(parts)) > 1e7) refuse("A term of 'formula' gives over 10,000,000 inputs.")
  grid <- as.matrix(expand.grid(parts))
  lapply(seq_len(nrow(grid)), function(i) unname(cbind(members, grid[i, ])))
}

input_labels <- function(coding, values) {
  part_labels <- Map(coding$variables, values, f = function(variable, value) {
    columns <- if (variable$width > 1L) colnames(value) %||% seq_len(variable$width)
    paste0(variable$name, variable$levels %||% columns)
  })
  vapply(coding$inputs, FUN.VALUE = "", function(input) {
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
    Reduce(`*`, Map(part, input[, 1L], input[, 2L]))
  })
  dim(matrix) <- c(rows, length(coding$inputs))
  matrix
}

# neuralnet takes a lone predictor out of its data frame, which loses both kinds of names.
covariate_dimnames <- function(data, labels, source, lone = NULL) {
  if (length(labels) == 1L && length(source) == 1L) {
    return(list(if (is.matrix(lone)) rownames(lone) else names(lone), colnames(lone) %||% ""))
  }
  list(given_row_names(data), labels)
}

given_row_names <- function(data) {
  if (.row_names_info(data) > 0L) row.names(data)
}

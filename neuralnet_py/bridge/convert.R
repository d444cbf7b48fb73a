# The R half of the conversions between the two languages.

with_na <- function(values, missing) replace(values, missing, NA)

# pandas numbers categories from 0, and marks a missing value with -1.
factor_from_codes <- function(codes, levels, ordered) {
  class <- c(if (ordered) "ordered", "factor")
  structure(with_na(codes + 1L, codes < 0), levels = as.character(levels), class = class)
}

frame_from_columns <- function(columns, names, rows, row_names) {
  frame <- list2DF(stats::setNames(columns, names), rows)
  row.names(frame) <- row_names
  frame
}

zero_for_na <- function(weights) replace(weights, is.na(weights), 0)

flat_weights <- function(layers) as.double(zero_for_na(unlist(layers)))

# The classes of a categorical response in a fit of neuralnet's, or NULL. Such a fit differs from
# one of several logical responses only in what its labels are: values, in first-seen order.
class_levels <- function(fit) {
  labels <- fit$model.list$response
  response <- fit$response
  is_one_hot <- is.logical(response) && length(labels) > 1 && all(rowSums(response) == 1)
  if (!is_one_hot || !identical(sort(labels)[unique(max.col(response, "first"))], labels)) {
    return(NULL)
  }
  is_source <- function(column) is.atomic(column) && identical(as.character(unique(column)), labels)
  reads_data <- function(label) {
    any(all.vars(tryCatch(str2lang(label), error = function(error) NULL)) %in% names(fit$data))
  }
  source <- Find(is_source, fit$data)
  if (!is.null(source)) {
    levels(as.factor(source))
  } else if (!all(vapply(labels, reads_data, NA))) {
    sort(labels)
  }
}

# A fit as plain numbers and text.
fit_parts <- function(fit) {
  outputs <- fit$model.list$response
  algorithm <- fit$call$algorithm
  classes <- if (!inherits(fit, "neuralnetc")) class_levels(fit)
  result_names <- rownames(fit$result.matrix)
  if (!is.null(classes)) {
    # neuralnet sorts a categorical response's outputs, but labels them in first-seen order.
    outputs <- sort(outputs)
    if (length(fit$weights)) {
      labels <- list(variables = fit$model.list$variables, response = outputs)
      weight_names <- asNamespace("neuralnet")$get_weight_names(fit$weights[[1]], labels)
      result_names <- c(utils::head(result_names, -length(weight_names)), weight_names)
    }
  }
  list(
    inputs = fit$model.list$variables,
    outputs = outputs,
    levels = classes,
    is_logical = is.logical(fit$response),
    row_names = if (!is.null(fit$data) && .row_names_info(fit$data) > 0) row.names(fit$data),
    covariate = fit$covariate,
    response = fit$response,
    hidden = utils::head(vapply(fit$weights[[1]], ncol, 0L), -1),
    act_fct = attr(fit$act.fct, "type"),
    err_fct = attr(fit$err.fct, "type"),
    linear_output = fit$linear.output,
    exclude = fit$exclude,
    algorithm = if (is.null(algorithm)) "rprop+" else if (is.character(algorithm)) algorithm,
    weights = lapply(fit$weights, flat_weights),
    startweights = lapply(fit$startweights, flat_weights),
    net_result = as.list(fit$net.result),
    generalized_weights = as.list(fit$generalized.weights),
    result_matrix = fit$result.matrix,
    result_names = result_names
  )
}

# A formula whose names are symbols, whatever text they hold.
formula_from_names <- function(responses, predictors) {
  sum_of <- function(names) Reduce(function(a, b) call("+", a, b), lapply(names, as.name))
  stats::as.formula(call("~", sum_of(responses), sum_of(predictors)), globalenv())
}

# An object of neuralnet's own class that has its functions, and nothing else yet.
neuralnet_shell <- function(act_fct, err_fct, linear_output) {
  namespace <- asNamespace("neuralnet")
  structure(class = "nn", list(
    err.fct = namespace$convert.error.function(err_fct)$fct,
    act.fct = namespace$convert.activation.function(act_fct)$fct,
    linear.output = linear_output
  ))
}

# Gives `shell` a Python fit's `fields`, with the names and types that neuralnet's own would have.
fill_fit <- function(shell, fields, about) {
  labels <- fields$model.list
  rows <- about$row_names
  named_rows <- function(matrix) if (is.null(rows)) matrix else `rownames<-`(matrix, rows)
  if (!is.null(fields$covariate)) {
    if (about$is_logical) storage.mode(fields$response) <- "logical"
    is_numbered <- is.null(rows) || (about$is_logical && length(labels$response) > 1)
    response_rows <- if (is_numbered) as.character(seq_len(nrow(fields$response))) else rows
    dimnames(fields$response) <- list(response_rows, labels$response)
    is_lone <- length(labels$variables) == 1
    if (is_lone) rows <- NULL
    dimnames(fields$covariate) <- list(rows, if (is_lone) "" else labels$variables)
  }
  if (length(fields$net.result)) {
    fields$net.result <- lapply(fields$net.result, named_rows)
    if (about$hidden[[1]] > 0) {
      fields$generalized.weights <- lapply(fields$generalized.weights, named_rows)
    }
  }
  if (length(fields$weights)) {
    as_reported <- function(layer) replace(layer, is.nan(layer), NA)
    fields$weights <- lapply(fields$weights, lapply, as_reported)
    fields$startweights <- lapply(fields$startweights, lapply, as_reported)
    dimnames(fields$result.matrix) <- list(about$result_names, NULL)
  }
  formula <- formula_from_names(labels$response, labels$variables)
  fields$call <- call("neuralnet", formula = formula, data = quote(data), hidden = about$hidden)
  fields$call$algorithm <- about$algorithm

  fit <- unclass(shell)
  fit[names(fields)] <- fields
  order <- c(
    "call", "response", "covariate", "model.list", "err.fct", "act.fct", "linear.output", "data",
    "exclude", "net.result", "weights", "generalized.weights", "startweights", "result.matrix"
  )
  fit <- fit[intersect(order, names(fit))]
  attributes(fit) <- c(attributes(fit), attributes(shell)[names(attributes(shell)) != "names"])
  fit
}

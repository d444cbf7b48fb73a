# Takes an R fit apart, for Python.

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
  is_ours <- !is.null(attr(fit, "training"))
  if (is_ours) fit <- asNamespace("neuralnetc")$current_fit(fit) # its weights may have been edited
  outputs <- fit$model.list$response
  algorithm <- fit$call$algorithm
  classes <- if (!is_ours) class_levels(fit)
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
    case_weights = attr(fit, "training")$case_weights,
    held_out = attr(fit, "training")$held_out,
    result_matrix = fit$result.matrix,
    result_names = result_names
  )
}

# Lays a fit's usable runs out as neuralnet does.

# Training has each usable run's `outputs` and the core's `functions` at hand, and passes them.
as_fit <- function(fit, training, outputs = NULL, functions = core_functions(fit)) {
  training$version <- record_version
  attr(fit, "training") <- training
  fit <- unclass(fit)
  fit[c("net.result", "weights", "generalized.weights", "startweights", "result.matrix")] <- NULL
  usable <- usable_runs(training)
  has_data <- !is.null(fit$covariate)
  if (length(usable)) {
    layout <- training$layout
    weights <- lapply(usable, run_matrices, layout)
    if (has_data) fit$net.result <- net_results(fit, weights, outputs)
    fit$weights <- weights
    if (has_data) fit$generalized.weights <- generalized_weights(fit, usable, functions)
    fit$startweights <- lapply(usable, function(run) {
      if (!is.null(run$start)) weight_matrices(run$start, layout)
    })
    fit$result.matrix <- result_matrix(
      usable, training$likelihood, weight_names(layout$sizes, fit$model.list)
    )
  }
  if (neuralnet_would_misread(fit)) {
    attr(fit, "output.act.fct") <- output_function(fit)
    fit$linear.output <- structure(NA, class = "neuralnetc_only")
  }
  is_neuralnets <- has_data && !isFALSE(training$in_neuralnet) && !is.na(fit$linear.output)
  class(fit) <- c(if (!is.null(fit[["cv"]])) "cv.neuralnet", if (!is_neuralnets) "neuralnetc", "nn")
  fit
}

# neuralnet's compute() feeds columns in as they are, and knows of only one activation.
neuralnet_would_misread <- function(fit) {
  output <- output_function(fit)
  !identical(attr(fit, "coding")$sources, fit$model.list$variables) ||
    !(identical(attr(output, "type"), "linear") || identical(output, fit$act.fct))
}

# It negates `linear.output`, so an NA there stops it, with this package loaded or not.
`!.neuralnetc_only` <- function(x) {
  refuse(paste(
    "neuralnet's own functions cannot apply a fit with coded predictors or an 'output.act.fct'.",
    "Use neuralnetc's predict() or compute(), or wrap the call in with_backend()."
  ))
}

net_results <- function(fit, weights, outputs) {
  rows <- rownames(fit$covariate)
  lapply(seq_along(weights), function(i) {
    values <- outputs[[i]] %||% apply_weights(fit, weights[[i]], fit$covariate)
    if (!is.null(rows)) dimnames(values) <- list(rows, NULL)
    values
  })
}

# In neuralnet, integer start weights stay integers until they move.
run_matrices <- function(run, layout) {
  has_not_moved <- is.integer(run$start) && run$report$steps == 1
  weight_matrices(if (has_not_moved) run$start else run$weights, layout)
}

# Weights that are fixed at 0 show as NA.
weight_matrices <- function(weights, layout) {
  fixed <- layout$fixed
  if (length(fixed)) weights[fixed[weights[fixed] == 0]] <- NA
  sizes <- layout$sizes
  counts <- (sizes[-length(sizes)] + 1L) * sizes[-1L]
  ends <- cumsum(counts)
  layers <- vector("list", length(counts))
  for (i in seq_along(counts)) {
    layers[[i]] <- weights[(ends[i] - counts[i] + 1L):ends[i]]
    dim(layers[[i]]) <- c(sizes[i] + 1L, sizes[i + 1L])
  }
  layers
}

result_matrix <- function(runs, likelihood, weight_names) {
  rows <- c("error", "reached.threshold", "steps", if (likelihood) c("aic", "bic"))
  matrix <- vapply(runs, FUN.VALUE = double(length(rows) + length(weight_names)), function(run) {
    c(vapply(rows, function(row) run$report[[row]] %||% NA, 0, USE.NAMES = FALSE), run$weights)
  })
  dimnames(matrix) <- list(c(rows, weight_names), NULL)
  matrix
}

# `part` is "whole", as in "a.to.1layhid1", or one end of that.
weight_names <- function(sizes, model_list, part = "whole") {
  labels <- c(model_list$variables, model_list$response)
  .Call(c_name_weights, as.double(sizes), labels, match(part, c("whole", "from", "to")) - 1L)
}

weight_ends <- function(sizes, model_list) {
  lapply(c(from = "from", to = "to"), weight_names, sizes = sizes, model_list = model_list)
}

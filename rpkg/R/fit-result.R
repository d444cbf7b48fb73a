# Adds the converged runs to a fit, in neuralnet's layout.

finish_fit <- function(fit, training, trainer, hidden_function) {
  rows <- rownames(fit$covariate)
  # Generalized weights inherit their row names from the hidden units' slopes.
  names_slopes <- !is.null(rows) && length(training$layout$sizes) > 2L &&
    !has_constant_slope(hidden_function)
  described <- lapply(converged_runs(training), function(run) {
    description <- .Call(c_trainer_describe, trainer, run$weights)
    if (!is.null(rows)) dimnames(description$outputs) <- list(rows, NULL)
    if (names_slopes) dimnames(description$generalized_weights) <- list(rows, NULL)
    description
  })
  warn_of_runs(training$runs)
  warn_of_quality(vapply(described, `[[`, NA, "saturated"), training$layout$targets_out_of_range)
  as_fit(fit, training, described)
}

# `described` has an entry for each converged run: its `aic` and `bic` and, where there are training
# data, its `outputs` and `generalized_weights`.
as_fit <- function(fit, training, described) {
  converged <- converged_runs(training)
  if (length(converged)) {
    layout <- training$layout
    has_data <- !is.null(fit$covariate)
    if (has_data) fit$net.result <- lapply(described, `[[`, "outputs")
    fit$weights <- lapply(converged, function(run) weight_matrices(final_weights(run), layout))
    if (has_data) fit$generalized.weights <- lapply(described, `[[`, "generalized_weights")
    fit$startweights <- lapply(converged, function(run) weight_matrices(run$start, layout))
    fit$result.matrix <- result_matrix(
      converged, if (training$likelihood) described, weight_names(layout$sizes, fit$model.list)
    )
  }
  attr(fit, "training") <- training
  class(fit) <- c("neuralnetc", "nn")
  fit
}

converged_runs <- function(training) {
  training$runs[vapply(training$runs, function(run) run$report$converged, NA)]
}

# In neuralnet, integer start weights stay integers until they move.
final_weights <- function(run) {
  if (is.integer(run$start) && run$report$steps == 1) run$start else run$weights
}

# Weights that are fixed at 0 show as NA.
weight_matrices <- function(weights, layout) {
  fixed <- layout$fixed
  if (length(fixed)) weights[fixed[weights[fixed] == 0]] <- NA
  sizes <- layout$sizes
  counts <- (sizes[-length(sizes)] + 1L) * sizes[-1L]
  ends <- cumsum(counts)
  lapply(seq_along(counts), function(i) {
    layer <- weights[(ends[i] - counts[i] + 1L):ends[i]]
    dim(layer) <- c(sizes[i] + 1L, sizes[i + 1L])
    layer
  })
}

result_matrix <- function(runs, criteria, weight_names) {
  rows <- c("error", "reached.threshold", "steps", if (length(criteria)) c("aic", "bic"))
  matrix <- vapply(seq_along(runs), function(i) {
    figures <- runs[[i]]$report[c("error", "reached.threshold", "steps")]
    unlist(list(figures, criteria[[i]][c("aic", "bic")], runs[[i]]$weights), use.names = FALSE)
  }, numeric(length(rows) + length(weight_names)))
  dimnames(matrix) <- list(c(rows, weight_names), NULL)
  matrix
}

weight_names <- function(sizes, model_list) {
  ends <- weight_ends(sizes, model_list)
  paste0(ends$from, ".to.", ends$to)
}

# The names of the two units that each weight joins.
weight_ends <- function(sizes, model_list) {
  units <- unit_names(sizes, model_list)
  from <- to <- NULL
  for (i in seq_len(length(units) - 1L)) {
    from <- c(from, rep.int(c("Intercept", units[[i]]), sizes[i + 1L]))
    to <- c(to, rep(units[[i + 1L]], each = sizes[i] + 1L))
  }
  list(from = from, to = to)
}

unit_names <- function(sizes, model_list) {
  hidden <- lapply(seq_len(length(sizes) - 2L), function(i) {
    paste0(i, "layhid", seq_len(sizes[i + 1L]))
  })
  c(list(model_list$variables), hidden, list(model_list$response))
}

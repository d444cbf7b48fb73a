# Adds the converged runs to a fit, in neuralnet's layout.

finish_fit <- function(fit, training, trainer, hidden_function) {
  layout <- training$layout
  converged <- training$runs[vapply(training$runs, function(run) run$report$converged, NA)]
  described <- lapply(converged, function(run) .Call(c_trainer_describe, trainer, run$weights))
  if (length(converged)) {
    rows <- rownames(fit$covariate)
    # Generalized weights inherit their row names from the hidden units' slopes.
    has_slopes <- !is.null(rows) && length(layout$sizes) > 2L &&
      !(is.list(hidden_function) && hidden_function$is_constant_slope())
    for (i in seq_along(described)) {
      if (!is.null(rows)) dimnames(described[[i]]$outputs) <- list(rows, NULL)
      if (has_slopes) dimnames(described[[i]]$generalized_weights) <- list(rows, NULL)
    }
    fit$net.result <- lapply(described, `[[`, "outputs")
    fit$weights <- lapply(converged, function(run) weight_matrices(final_weights(run), layout))
    fit$generalized.weights <- lapply(described, `[[`, "generalized_weights")
    fit$startweights <- lapply(converged, function(run) weight_matrices(run$start, layout))
    fit$result.matrix <- result_matrix(
      converged, if (training$likelihood) described, weight_names(layout$sizes, fit$model.list)
    )
  }
  attr(fit, "training") <- training
  class(fit) <- c("neuralnetc", "nn")
  warn_of_runs(training$runs)
  warn_of_quality(vapply(described, `[[`, NA, "saturated"), layout$targets_out_of_range)
  fit
}

# A run that never moved gives its start back, integer or not.
final_weights <- function(run) {
  if (run$report$steps == 1) run$start else run$weights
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
  matrix <- vapply(seq_along(runs), FUN.VALUE = numeric(length(rows) + length(weight_names)), {
    function(i) {
      report <- runs[[i]]$report
      c(
        report$error, report$reached.threshold, report$steps, criteria[[i]]$aic, criteria[[i]]$bic,
        runs[[i]]$weights
      )
    }
  })
  dimnames(matrix) <- list(c(rows, weight_names), NULL)
  matrix
}

weight_names <- function(sizes, model_list) {
  ends <- weight_ends(sizes, model_list)
  paste0(ends$from, ".to.", ends$to)
}

# The names of the two units that each weight joins.
weight_ends <- function(sizes, model_list) {
  depth <- length(sizes) - 1L
  from <- to <- vector("list", depth)
  units <- model_list$variables
  for (i in seq_len(depth)) {
    sources <- c("Intercept", units)
    units <- if (i == depth) model_list$response else paste0(i, "layhid", seq_len(sizes[i + 1L]))
    from[[i]] <- rep.int(sources, length(units))
    to[[i]] <- rep(units, each = length(sources))
  }
  list(from = unlist(from), to = unlist(to))
}

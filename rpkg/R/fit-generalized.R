# Generalized weights have rows x inputs x outputs numbers for each repetition, and few scripts read
# them. So each matrix is computed when it is first read: see r_deferred.c.

generalized_weights <- function(fit, runs, functions) {
  training <- attr(fit, "training")
  sizes <- training$layout$sizes
  # saveRDS() writes an environment once, however many matrices share it.
  source <- list2env(parent = emptyenv(), list(
    inputs = fit$covariate, targets = as_doubles(unname(fit$response)), functions = functions,
    hidden = hidden_sizes(sizes), matprod = getOption("matprod"),
    in_neuralnet = training$in_neuralnet
  ))
  shape <- c(nrow(fit$covariate), as.double(sizes[1L]) * sizes[length(sizes)])
  if (shape[2L] > .Machine$integer.max) {
    refuse("'formula' has too many inputs and outputs for an R matrix.")
  }
  # They inherit their row names from the hidden units' slopes.
  rows <- if (length(sizes) > 2L && !has_constant_slope(functions$hidden)) rownames(fit$covariate)
  attributes <- list(dim = as.integer(shape), dimnames = if (!is.null(rows)) list(rows, NULL))
  # A user's function may give other values later, so it is called now.
  is_deferred <- !any(vapply(functions, is.function, NA))
  # Saved values open without this package, so the source is saved only where it is smaller.
  saves_source <- length(runs) * sizes[length(sizes)] > 1L && length(runs) * prod(shape) > 1e5
  lapply(runs, function(run) {
    recipe <- list(source = source, weights = run$weights)
    if (is_deferred) {
      .Call(c_deferred_matrix, recipe, attributes$dim, attributes$dimnames, saves_source)
    } else {
      `attributes<-`(compute_deferred(recipe), attributes)
    }
  })
}

# Saved fits hold recipes, so this must go on taking them as they are.
compute_deferred <- function(recipe) {
  source <- recipe$source
  old <- options(matprod = source$matprod)
  on.exit(options(old))
  job <- mget(c("inputs", "targets", "functions", "in_neuralnet"), source)
  job <- evaluation_job(job, list(hidden = source$hidden, repetitions = 1))
  with_trainer(job, function(trainer) .Call(c_trainer_generalized, trainer, recipe$weights))
}

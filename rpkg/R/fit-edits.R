# Remakes a fit from `weights` that its user has edited.

follow_edits <- function(fit) {
  training <- attr(fit, "training")
  sizes <- unique(lapply(fit$weights, layer_sizes, fit$model.list))
  if (length(sizes) > 1L) refuse("The networks in the fit's 'weights' differ in shape.")
  if (length(sizes) && !identical(sizes[[1L]], training$layout$sizes)) {
    training$layout <- list(sizes = sizes[[1L]], fixed = integer())
    training$runs <- list()
    fit["exclude"] <- list(NULL)
  }
  training$shape <- list(
    hidden = hidden_sizes(training$layout$sizes), repetitions = 1,
    exclude = as.double(training$layout$fixed)
  )
  training$edited <- TRUE
  attr(fit, "training") <- training

  known <- lapply(training$runs, function(run) as.double(run$weights))
  weights <- lapply(fit$weights, flat_weights)
  origins <- vapply(weights, function(flat) Position(function(x) identical(x, flat), known), 0L)
  listed <- Map(weights, origins, f = function(flat, origin) {
    run <- if (is.na(origin)) edited_run(fit, flat) else training$runs[[origin]]
    if (!isTRUE(run$report$usable)) {
      run$report[c("outcome", "converged", "usable")] <- list("budget", FALSE, TRUE)
    }
    run
  })
  was_listed <- as.logical(reported(training$runs, "usable"))
  if (length(listed) == sum(was_listed) && all(was_listed[origins], na.rm = TRUE)) {
    training$runs[was_listed] <- listed
  } else {
    training$runs <- c(listed, training$runs[setdiff(which(!was_listed), origins)])
  }
  as_fit(fit, training)
}

layer_sizes <- function(layers, model_list) {
  is_layer <- function(layer) is.matrix(layer) && is.numeric(layer) && length(layer) > 0L
  if (!is.list(layers) || length(layers) == 0L || !all(vapply(layers, is_layer, NA))) {
    refuse("The fit's 'weights' must hold a list of numeric matrices for each repetition.")
  }
  takes <- c(vapply(layers, nrow, 0L, USE.NAMES = FALSE) - 1L, length(model_list$response))
  gives <- c(length(model_list$variables), vapply(layers, ncol, 0L, USE.NAMES = FALSE))
  if (!identical(takes, gives)) {
    refuse(
      "Layer %d of the fit's 'weights' does not fit the layers, inputs or outputs beside it.",
      min(which.max(takes != gives), length(layers))
    )
  }
  gives
}

hidden_sizes <- function(sizes) {
  as.double(sizes[-c(1L, length(sizes))])
}

# NA marks a weight that is left out.
flat_weights <- function(layers) {
  flat <- as.double(unlist(layers, use.names = FALSE))
  flat[is.na(flat) & !is.nan(flat)] <- 0
  if (!all(is.finite(flat))) refuse("The fit's 'weights' must be finite, or NA for none.")
  flat
}

edited_run <- function(fit, weights) {
  report <- list(edited = TRUE, steps = NA_real_, reached.threshold = NA_real_, error = NA_real_)
  if (!is.null(fit$covariate)) {
    training <- attr(fit, "training")
    job <- evaluation_job(training_job(fit), training$shape)
    job$in_neuralnet <- training$in_neuralnet
    figures <- with_trainer(job, function(trainer) .Call(c_trainer_errors, trainer, weights))
    report[names(figures)] <- figures
  }
  list(report = report, weights = weights)
}

# The weights' sandwich covariance, which the core computes, and the intervals that follow from it.

confidence.interval <- function(x, alpha = 0.05) {
  check_fit(x, "x")
  quantile <- stats::qnorm(1 - check_share(alpha, "alpha") / 2)
  x <- current_fit(x)
  results <- lapply(rep_indices(x, "mean"), function(index) {
    estimate <- sandwich(x, index)
    nic <- c(error = if (is.na(estimate$nic)) NA_real_ else estimate$nic)
    if (is.na(nic)) {
      return(list(nic = nic))
    }
    weights <- flat_weights(x$weights[[index]])
    margins <- quantile * standard_errors(estimate)
    limits <- function(values) list(weight_matrices(values, list(sizes = estimate$sizes)))
    list(lower.ci = limits(weights - margins), upper.ci = limits(weights + margins), nic = nic)
  })
  failed <- which(vapply(results, function(result) is.null(result$lower.ci), NA))
  if (length(failed)) {
    warn(paste(
      "%d of %d repetition(s) could not calculate confidence intervals for the weights, and are",
      "left out: %s. %s"
    ), length(failed), length(results), toString(failed), not_identified)
  }
  fields <- c(lower.ci = "lower.ci", upper.ci = "upper.ci", nic = "nic")
  lapply(fields, function(field) do.call(c, lapply(results, `[[`, field)))
}

vcov.neuralnetc <- function(object, complete = TRUE, ..., rep = NULL) {
  no_other_arguments(...)
  object <- current_fit(object)
  index <- one_network(object, rep)
  estimate <- identified_sandwich(object, index)
  names <- names(coef.neuralnetc(object, index))
  shown <- estimate$is_free | check_flag(complete, "complete")
  covariance <- matrix(0, sum(shown), sum(shown), dimnames = list(names[shown], names[shown]))
  free <- estimate$is_free[shown]
  covariance[free, free] <- estimate$covariance
  covariance
}

confint.neuralnetc <- function(object, parm, level = 0.95, ..., rep = NULL) {
  no_other_arguments(...)
  tails <- (1 + c(-1, 1) * check_share(level, "level")) / 2
  object <- current_fit(object)
  index <- one_network(object, rep)
  weights <- coef.neuralnetc(object, index)
  chosen <- stats::setNames(seq_along(weights), names(weights))
  if (!missing(parm)) chosen <- chosen[parm]
  if (anyNA(chosen)) refuse("'parm' must be names or numbers of the weights in coef().")
  limits <- weights + standard_errors(identified_sandwich(object, index)) %o% stats::qnorm(tails)
  percents <- format(100 * tails, trim = TRUE, scientific = FALSE, digits = 3L)
  dimnames(limits) <- list(names(weights), paste(percents, "%"))
  limits[chosen, , drop = FALSE]
}

check_share <- function(value, name) {
  if (check_number(value, name) <= 0 || value >= 1) refuse("'%s' must be between 0 and 1.", name)
  value
}

one_network <- function(fit, rep) {
  index <- rep_indices(fit, rep)
  if (length(index) > 1L) {
    refuse("A mean of networks has no weights of its own. Choose one with 'rep', as in rep = 1.")
  }
  index
}

not_identified <- paste(
  "The data do not identify the weights: predictors are collinear, or units are redundant or",
  "saturated. Use fewer predictors or hidden units, or a 'decay'."
)

# A list of the free weights' `covariance`, the `nic`, which is NA if they are not identified,
# `is_free` and the layers' `sizes`. It serves neuralnet's own fits too.
sandwich <- function(fit, index) {
  layers <- training_data(fit)$weights[[index]]
  sizes <- layer_sizes(layers, fit$model.list)
  job <- training_job(fit)
  job$settings <- job$settings %||% list(algorithm = "rprop+")
  exclude <- if (is_ours(fit)) attr(fit, "training")$layout$fixed else fit$exclude
  job$shape <- list(
    hidden = hidden_sizes(sizes), repetitions = 1,
    exclude = if (length(exclude)) check_exclude(exclude)
  )
  estimate <- with_trainer(job, function(trainer) {
    .Call(c_trainer_covariance, trainer, flat_weights(layers))
  })
  c(estimate, list(sizes = sizes))
}

identified_sandwich <- function(fit, index) {
  estimate <- sandwich(fit, index)
  if (is.na(estimate$nic)) refuse(not_identified)
  estimate
}

# NA at the fixed weights.
standard_errors <- function(estimate) {
  errors <- rep(NA_real_, length(estimate$is_free))
  replace(errors, estimate$is_free, sqrt(diag(estimate$covariance)))
}

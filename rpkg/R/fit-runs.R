# Every repetition of a fit, converged or not.

runs <- function(fit, details = FALSE) {
  training <- training_record(fit)
  fields <- c("outcome", "converged", "steps", "error", "reached.threshold")
  if (isTRUE(training$validation)) fields <- c(fields, "validation.error", "best.step")
  if (check_flag(details, "details")) {
    fields <- c(
      fields, "cause", "stalled", "rejections", "shocks", "clamped.pivots", "fallbacks",
      "checked_steps", "bound_used"
    )
  }
  columns <- lapply(stats::setNames(nm = fields), reported, runs = training$runs)
  columns$outcome[reported(training$runs, "edited") %in% TRUE] <- "edited"
  if (!is.null(columns$stalled)) columns$stalled <- columns$cause == "stalled"
  columns$weights <- lapply(training$runs, run_matrices, training$layout)
  list2DF(columns)
}

resume <- function(fit, stepmax, threads = NULL, future = FALSE) {
  training <- training_record(fit)
  fit <- unclass(training_data(fit))
  if (isTRUE(training$edited)) {
    refuse(paste(
      "The fit's 'weights' were edited, so its runs cannot go on.",
      "Train from them with neuralnet(startweights = fit$weights)."
    ))
  }
  least <- training$settings$stepmax
  if (!isTRUE(least >= 1)) refuse("A fit that came from Python cannot be resumed. Resume it there.")
  stepmax <- if (missing(stepmax)) 0 else check_number(stepmax, "stepmax")
  if (stepmax < least) {
    refuse("'stepmax' counts from the start, so it must be at least %.15g.", least)
  }
  fit$call$stepmax <- training$lifesign$stepmax <- training$settings$stepmax <- stepmax
  attr(fit, "training") <- training
  train_fit(fit, NULL, threads, future)
}

training_trace <- function(fit, rep = 1) {
  training <- training_record(fit)
  if (check_count(rep, "rep") > length(training$runs)) {
    refuse("'rep' must be at most %d, the number of repetitions.", length(training$runs))
  }
  trace <- training$runs[[rep]]$trace
  if (is.null(trace)) refuse("The fit has no trace. Train it with trace = TRUE.")
  names <- chartr("_", ".", attr(trace, "columns"))
  if (training$settings$trace == 2L) {
    names <- c(names, weight_names(training$layout$sizes, fit$model.list))
  }
  stats::setNames(as.data.frame(matrix(trace, ncol = length(names), byrow = TRUE)), names)
}

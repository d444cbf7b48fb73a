# What a fit holds beyond neuralnet's elements, and how its methods reach it.
#
# `fit$weights` is the truth: users edit it, as they did under neuralnet. The attribute "training"
# has the settings and every run, each a list of `report`, `start`, `weights`, `state` and `trace`.
# The usable runs are those in `fit$weights`.

record_version <- 2L

is_ours <- function(fit) {
  !is.null(attr(fit, "training"))
}

check_fit <- function(fit, name) {
  if (!inherits(fit, "nn")) refuse("'%s' must be a network fitted by neuralnet().", name)
}

# The fit, with everything in it made to agree with its `weights`.
current_fit <- function(fit) {
  if (!is_ours(fit)) {
    return(fit)
  }
  if (is.null(attr(fit, "training")$version)) fit <- upgrade_fit(fit)
  training <- attr(fit, "training")
  listed <- lapply(usable_runs(training), run_matrices, training$layout)
  if (identical(as.list(fit$weights), listed)) fit else follow_edits(fit)
}

training_record <- function(fit) {
  check_fit(fit, "fit")
  attr(current_fit(fit), "training") %||% refuse("'fit' is neuralnet's own, and keeps no runs.")
}

training_data <- function(fit) {
  if (is.null(fit$covariate)) refuse("This needs the training data, which a model file lacks.")
  fit
}

usable_runs <- function(training) {
  training$runs[reported(training$runs, "usable")]
}

# One field of each run's report.
reported <- function(runs, field) {
  values <- if (length(runs)) rep.int(NA, length(runs))
  for (i in seq_along(runs)) {
    value <- runs[[i]]$report[[field]]
    if (!is.null(value)) values[i] <- value
  }
  values
}

outcome_traits <- function(outcome) {
  .Call(c_describe_outcome, match(outcome, .Call(c_core_names)$outcomes) - 1L)
}

# `rep` counts the usable repetitions, as the fit's own lists do.
rep_indices <- function(fit, rep) {
  count <- length(fit$weights)
  if (count == 0L) {
    refuse(paste(
      "No repetition converged, so the fit has no weights. runs() shows how each ended,",
      "resume() goes on with a larger 'stepmax', and predict(run = 1) uses one as it is."
    ))
  }
  if (is.null(rep)) rep <- attr(fit, "training")$default_rep
  if (is.null(rep)) {
    return(1L)
  }
  if (is_numeric(rep) && length(rep) && !anyNA(rep) && all(rep >= 1 & rep < count + 1)) {
    return(as.integer(rep))
  }
  if (identical(rep, "mean")) {
    return(seq_len(count))
  }
  if (!identical(rep, "best")) {
    refuse("'rep' must be \"best\", \"mean\" or numbers of repetitions from 1 to %d.", count)
  }
  best_rep(current_fit(fit))
}

rep_index <- function(fit, rep) {
  index <- rep_indices(fit, rep)
  if (length(index) > 1L) refuse("'rep' must be one repetition here: its number, or \"best\".")
  index
}

best_rep <- function(fit) {
  held_out <- reported(usable_runs(attr(fit, "training")), "validation.error")
  errors <- if (anyNA(held_out)) fit$result.matrix["error", ] else held_out
  if (anyNA(errors) && length(errors) > 1L) {
    refuse("'rep' cannot be \"best\": the error of edited 'weights' needs the training data.")
  }
  order(errors)[1L]
}

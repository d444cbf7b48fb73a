# What a user must know about a finished fit, and what to do about it.

warn_of_runs <- function(runs) {
  reports <- lapply(runs, `[[`, "report")
  failed <- which(!vapply(reports, `[[`, NA, "converged"))
  if (length(failed) == 0L) {
    return()
  }
  causes <- lapply(failed, function(i) explain_failure(reports[[i]], i))
  kinds <- vapply(causes, function(cause) names(cause) %||% "", "")
  # Scripts match on the first sentence, which is neuralnet's.
  summary <- sprintf(
    "Algorithm did not converge in %s of %s repetition(s) within the stepmax.",
    length(failed), length(runs)
  )
  warn("%s", paste(c(summary, unlist(causes[!duplicated(kinds)])), collapse = " "))
}

explain_failure <- function(report, index) {
  explain <- function(text) sprintf(paste("Repetition %d", text), index, report$steps)
  if (report$stalled) {
    c(stalled = explain(paste(
      "had stalled by step %.0f, with its learning rates pinned at the lower limit:",
      "try algorithm = \"arcprop\" or \"rprop+\"."
    )))
  } else if (report$outcome == "bracketed") {
    c(bracketed = explain(paste(
      "bracketed a minimum at step %.0f: even the smallest step raises the error, while the",
      "gradient is still above the threshold. Raise 'threshold' or lower 'learningrate.limit'."
    )))
  } else if (report$outcome == "non-finite") {
    c(non_finite = explain(paste(
      "became non-finite at step %.0f: scale the data, lower 'learningrate', or check that",
      "'err.fct' is defined on all that the output activation can give."
    )))
  }
}

warn_of_quality <- function(saturated, targets_out_of_range) {
  if (targets_out_of_range) {
    warn(paste(
      "The response has values outside the range of the output activation.",
      "Rescale it, or use linear.output = TRUE."
    ))
  }
  if (any(saturated)) {
    warn(paste(
      "%d of %d converged repetition(s) met the threshold because units saturated, and predict a",
      "constant. Scale the predictors, for example with scale()."
    ), sum(saturated), length(saturated))
  }
}

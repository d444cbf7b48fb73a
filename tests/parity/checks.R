# Holds neuralnetc against an attempt at the real neuralnet.

# Scripts match on neuralnet's sentence. Ours may go on with advice.
convergence_warnings <- function(attempt) {
  regmatches(attempt$warnings, regexpr("^Algorithm did not converge[^.]*[.]", attempt$warnings))
}

run_agreement <- function(real, runs) {
  finished <- seq_along(real$runs)
  runs$weights <- lapply(runs$weights, flat_weights)
  fields <- c("converged", "steps", "error", "reached.threshold", "weights")
  agrees <- vapply(fields, FUN.VALUE = NA, function(field) {
    same_bytes(lapply(real$runs, `[[`, field), as.list(runs[[field]][finished]))
  })
  names(agrees) <- paste0("runs$", fields)
  c(agrees, outcome = !real$diverged || runs$outcome[length(finished) + 1] == "non-finite")
}

prediction_agreement <- function(expected, actual, newdata) {
  agreement(
    neuralnet_predictions(expected, newdata),
    predictions(actual, newdata, neuralnetc::compute)
  )
}

check_r_package <- function(real, arguments, seed) {
  ours <- attempt(neuralnetc::neuralnet, arguments, seed)
  if (!is.null(ours$failure)) stop(ours$failure)
  runs <- neuralnetc::runs(ours$fit, details = TRUE)
  agrees <- run_agreement(real, runs)
  if (!real$diverged) {
    agrees <- c(
      agrees, agreement(real, ours, "random_state"), fit_agreement(real$fit, ours$fit),
      elements = identical(names(real$fit), names(ours$fit))
    )
    if (all(agrees)) {
      reversed <- arguments$data[rev(seq_len(nrow(arguments$data))), , drop = FALSE]
      agrees <- c(agrees, prediction_agreement(real$fit, ours$fit, reversed))
    }
  }
  if (is.null(real$failure)) {
    agrees[["warning"]] <- identical(convergence_warnings(real), convergence_warnings(ours))
    untimed <- function(attempt) gsub("time: [^\n]*", "", paste(attempt$messages, collapse = ""))
    agrees[["lifesign"]] <- identical(untimed(real), untimed(ours))
  }
  list(
    differences = names(agrees)[!agrees], fallbacks = sum(runs$fallbacks),
    checked_steps = sum(runs$checked_steps), bound_used = max(runs$bound_used)
  )
}

total_steps <- function(real) sum(vapply(real$runs, `[[`, 0, "steps"))

differing_fields <- function(real, fit) promised_fields[!fit_agreement(real$fit, fit)]

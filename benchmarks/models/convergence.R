# Whether one call converged, its steps, its error and its seconds.
converge <- function(arguments, seed, is_ours) {
  timed <- function(train, ...) {
    set.seed(seed)
    began <- Sys.time()
    fit <- suppressWarnings(do.call(train, c(arguments, list(...))))
    list(fit = fit, seconds = as.double(Sys.time() - began, units = "secs"))
  }
  if (is_ours) {
    calls <- replicate(3, timed(neuralnetc::neuralnet, algorithm = "lbfgs", threads = 1), FALSE)
    seconds <- stats::median(vapply(calls, `[[`, 0, "seconds"))
    run <- neuralnetc::runs(calls[[1L]]$fit)
  } else {
    seconds <- timed(neuralnet::neuralnet)$seconds
    # The same run, with the figures that neuralnet drops if it has not converged.
    run <- neuralnetc::runs(timed(neuralnetc::neuralnet)$fit)
  }
  c(run$converged, run$steps, run$error, seconds)
}

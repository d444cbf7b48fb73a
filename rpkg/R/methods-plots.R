# neuralnet draws networks and generalized weights. These wrappers keep it off its faults.

plot.neuralnetc <- function(x, rep = NULL, ..., file = NULL, type = "network") {
  if (check_choice(type, "type", c("network", "trace")) == "trace") {
    return(plot_trace(x, rep %||% seq_along(training_record(x)$runs), ...))
  }
  chosen <- converged_index(x, rep %||% 1)
  if (is.null(rep)) {
    chosen <- seq_along(x$weights)
    if (!is.null(file)) file <- paste0(file, ".", chosen)
  }
  if (length(chosen) > 1L && grDevices::dev.interactive(orNone = TRUE)) {
    asked <- grDevices::devAskNewPage(TRUE)
    on.exit(grDevices::devAskNewPage(asked))
  }
  # Given a repetition, neuralnet opens no new device.
  draw <- utils::getS3method("plot", "nn")
  for (i in seq_along(chosen)) draw(x, rep = chosen[i], ..., file = file[i])
  invisible()
}

plot_trace <- function(fit, reps, ...) {
  traces <- lapply(reps, training_trace, fit = fit)
  old <- graphics::par(mfrow = c(2L, 1L), mar = c(4, 4, 1, 1))
  on.exit(graphics::par(old))
  panel <- function(column, label) {
    values <- unlist(lapply(traces, `[[`, column))
    values <- values[is.finite(values)]
    frame <- list(
      x = range(unlist(lapply(traces, `[[`, "step"))), y = finite_range(values), type = "n",
      log = if (length(values) && all(values > 0)) "y" else "", xlab = "Step", ylab = label
    )
    do.call(plot, utils::modifyList(frame, list(...)))
    for (i in seq_along(traces)) graphics::lines(traces[[i]]$step, traces[[i]][[column]], col = i)
  }
  panel("error", "Error")
  if (length(reps) > 1L && length(reps) <= 8L) {
    graphics::legend("topright", paste("rep", reps), col = seq_along(reps), lty = 1L, bty = "n")
  }
  panel("reached.threshold", "Largest gradient")
  graphics::abline(h = training_record(fit)$settings$threshold, lty = 2L)
  invisible()
}

finite_range <- function(values) {
  if (any(is.finite(values))) range(values, finite = TRUE) else c(-1, 1)
}

# A saturated output has infinite or NaN generalized weights, which must not set the axis.
gwplot <- function(x, rep = NULL, max = NULL, min = NULL, file = NULL, selected.covariate = 1,
                   selected.response = 1, highlight = FALSE, type = "p", col = "black", ...) {
  check_fit(x, "x", "nn")
  index <- converged_index(training_data(x), rep %||% 1)
  input <- select_unit(selected.covariate, "selected.covariate", x$model.list$variables)
  output <- select_unit(selected.response, "selected.response", x$model.list$response)
  shown <- if (is.null(rep)) x$generalized.weights else x$generalized.weights[index]
  column <- (output - 1L) * ncol(x$covariate) + input
  limits <- finite_range(unlist(lapply(shown, function(weights) weights[, column])))
  neuralnet::gwplot(
    x, rep, max %||% limits[2L], min %||% limits[1L], file, input, output, highlight, type, col, ...
  )
}

select_unit <- function(selection, name, labels) {
  index <- match(selection, if (is.numeric(selection)) seq_along(labels) else labels)
  if (!is_number(index)) refuse("'%s' must be the number or name of %s.", name, quoted(labels))
  index
}

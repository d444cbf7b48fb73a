# Plots of a network, of its training, and of its generalized weights.

# The arguments before `...` are neuralnet's, in its order.
plot.neuralnetc <- function(x, rep = NULL, x.entry = NULL, x.out = NULL, radius = 0.15,
                            arrow.length = 0.01, intercept = TRUE, intercept.factor = 0,
                            information = TRUE, information.pos = NULL,
                            col.entry.synapse = "black", col.entry = "black", col.hidden = "black",
                            col.hidden.synapse = NULL, col.out = "black", col.out.synapse = "black",
                            col.intercept = NULL, fontsize = 12, dimension = 6, show.weights = TRUE,
                            file = NULL, ..., main = NULL, type = "network") {
  style <- mget(setdiff(names(formals(plot.neuralnetc)), c("x", "rep", "file", "...", "type")))
  if (check_choice(type, "type", c("network", "trace")) == "trace") {
    unused <- intersect(names(match.call()), setdiff(names(style), "main"))
    if (length(unused)) refuse("A plot of the trace has no use for %s.", quoted(unused))
    check_plot_file(file)
    plot_trace(x, rep %||% seq_along(training_record(x)$runs), main, ...)
    return(save_plot(file))
  }
  for (name in c("radius", "arrow.length", "intercept.factor", "fontsize", "dimension")) {
    check_number(style[[name]], name)
  }
  x <- current_fit(x)
  chosen <- rep_indices(x, rep %||% "mean")
  if (is.character(file) && (is.null(rep) || length(chosen) > 1L)) file <- paste0(file, ".", chosen)
  check_plot_file(file)
  if (length(chosen) > 1L && grDevices::dev.interactive(orNone = TRUE)) {
    asked <- grDevices::devAskNewPage(TRUE)
    on.exit(grDevices::devAskNewPage(asked))
  }
  for (i in seq_along(chosen)) {
    plot_network(x, chosen[i], style, grid::gpar(...))
    save_plot(file[i])
  }
  invisible()
}

plot_network <- function(fit, index, style, parameters) {
  figures <- fit$result.matrix[c("error", "steps"), index]
  caption <- paste(c(
    if (!is.na(figures[1L])) sprintf("Error %.6g", figures[1L]),
    if (is.na(figures[2L])) "with edited weights" else sprintf("after %.0f steps", figures[2L])
  ), collapse = " ")
  parts <- list(
    fit$weights[[index]], fit$model.list$variables, fit$model.list$response, caption, style
  )
  draw <- network_grob
  grid::grid.newpage()
  # Delayed, so that it is laid out afresh when the window is resized or the plot is copied.
  grid::grid.draw(grid::delayGrob(
    do.call(draw, parts), list(draw = draw, parts = parts), gp = parameters
  ))
}

check_plot_file <- function(file) {
  if (!is.null(file) && !is.character(file)) refuse("'file' must be a string.")
  for (path in file) if (file.exists(path)) refuse("The file '%s' already exists.", path)
}

# Under the name that neuralnet saves it by.
save_plot <- function(file) {
  if (!is.null(file)) {
    save(list = "weight.plot", envir = list2env(list(weight.plot = grDevices::recordPlot())),
         file = file)
  }
  invisible()
}

plot_trace <- function(fit, reps, main, ...) {
  traces <- lapply(reps, training_trace, fit = fit)
  old <- graphics::par(mfrow = c(2L, 1L), mar = c(4, 4, 2, 1))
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
  graphics::title(main)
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

gwplot <- function(x, rep = NULL, max = NULL, min = NULL, file = NULL, selected.covariate = 1,
                   selected.response = 1, highlight = FALSE, type = "p", col = "black", ...) {
  check_fit(x, "x")
  x <- training_data(current_fit(x))
  chosen <- rep_indices(x, rep %||% "mean")
  input <- select_unit(selected.covariate, "selected.covariate", x$model.list$variables)
  output <- select_unit(selected.response, "selected.response", x$model.list$response)
  check_plot_file(file)
  effects <- input_effects(x, chosen, input, output)
  # A saturated output has infinite or NaN generalized weights, which must not set the axis.
  limits <- finite_range(effects$values)
  errors <- x$result.matrix["error", chosen]
  best <- if (highlight && (is.null(rep) || length(chosen) > 1L)) which.min(errors)
  along <- x$covariate[, input]
  frame <- function(..., ylim = c(min %||% limits[1L], max %||% limits[2L]),
                    xlab = x$model.list$variables[input], ylab = effects$label,
                    main = paste("Response:", x$model.list$response[output])) {
    plot(along, effects$values[, 1L], ylim = ylim, xlab = xlab, ylab = ylab, main = main, ...)
  }
  frame(type = type, col = col, ...)
  for (i in c(setdiff(seq_along(chosen)[-1L], best), best)) {
    colour <- if (i %in% best) "red" else col
    graphics::points(along, effects$values[, i], type = type, col = colour, ...)
  }
  if (length(best)) {
    graphics::legend("topright", sprintf("Lowest error: %.4g", errors[best]), text.col = "red")
  }
  save_plot(file)
}

# A column for each repetition. A generalized weight is the slope of the output's log-odds, which
# only a probability has. For any other output this gives the output's own slope.
input_effects <- function(fit, chosen, input, output) {
  column <- (output - 1L) * ncol(fit$covariate) + input
  values <- do.call(cbind, lapply(fit$generalized.weights[chosen], function(all) all[, column]))
  outputs <- do.call(cbind, lapply(fit$net.result[chosen], function(all) all[, output]))
  kind <- attr(output_function(fit), "type")
  is_probability <- !kind %in% c("linear", "tanh", "relu", "softplus") &&
    all(outputs >= 0 & outputs <= 1, na.rm = TRUE)
  if (is_probability) {
    list(values = values, label = "GW")
  } else {
    list(values = values * (outputs * (1 - outputs)), label = "Slope of the output")
  }
}

select_unit <- function(selection, name, labels) {
  index <- match(selection, if (is.numeric(selection)) seq_along(labels) else labels)
  if (!is_number(index)) refuse("'%s' must be the number or name of %s.", name, quoted(labels))
  index
}

print.neuralnetc <- function(x, ...) {
  print_overview(summary(x))
  invisible(x)
}

summary.neuralnetc <- function(object, rep = "best", ...) {
  no_other_arguments(...)
  object <- current_fit(object)
  training <- training_record(object)
  table <- runs(object)
  table <- table[c("outcome", "steps", "error", "reached.threshold")]
  for (criterion in intersect(c("aic", "bic"), rownames(object$result.matrix))) {
    table[reported(training$runs, "usable"), criterion] <- object$result.matrix[criterion, ]
  }
  index <- if (length(object$weights)) rep_index(object, rep)
  structure(class = "summary.neuralnetc", list(
    formula = formula_text(training), algorithm = training$settings$algorithm,
    sizes = training$layout$sizes, fixed = length(training$layout$fixed),
    functions = vapply(
      list(hidden = object$act.fct, output = output_function(object), error = object$err.fct),
      attr, "", "type"
    ),
    nobs = nrow(object$response), runs = table, converged = length(object$weights), rep = index,
    weights = if (!is.null(index)) labelled_weights(object, index)
  ))
}

print.summary.neuralnetc <- function(x, ...) {
  print_overview(x)
  for (layer in seq_along(x$weights)) {
    cat(sprintf("\nWeights of converged repetition %d, layer %d:\n", x$rep, layer))
    print(x$weights[[layer]], digits = 4L)
  }
  invisible(x)
}

print_overview <- function(overview, most_runs = 10L) {
  count <- nrow(overview$runs)
  cat(sep = "", sprintf(
    "Neural network %s%s\n", paste(overview$sizes, collapse = "-"),
    if (overview$fixed > 0L) sprintf(", with %d fixed weight(s)", overview$fixed) else ""
  ))
  facts <- c(
    Formula = if (!is.null(overview$formula)) toString(overview$formula, width = 200L),
    Algorithm = overview$algorithm, Rows = overview$nobs,
    Functions = toString(paste(names(overview$functions), overview$functions)),
    Converged = sprintf("%d of %d repetition(s)", overview$converged, count)
  )
  cat(paste0(format(paste0(names(facts), ":")), " ", facts, "\n"), "\n", sep = "")
  print(utils::head(overview$runs, most_runs), digits = 5L)
  if (count > most_runs) cat("... and", count - most_runs, "more. See runs().\n")
}

# A model file holds its formula as text.
formula_text <- function(training) {
  if (is.call(training$formula)) deparse1(training$formula) else training$formula
}

labelled_weights <- function(fit, index) {
  units <- unit_names(training_record(fit)$layout$sizes, fit$model.list)
  layers <- fit$weights[[index]]
  for (i in seq_along(layers)) {
    dimnames(layers[[i]]) <- list(c("Intercept", units[[i]]), units[[i + 1L]])
  }
  layers
}

# R's own printing of a list passes arguments on to each element, so other ones are let through.
print.neuralnetc <- function(x, digits = 5L, ...) {
  fit <- tryCatch(current_fit(x), error = conditionMessage)
  if (is.character(fit)) {
    cat("Neural network, with edits that cannot be summarised.", fit, "\n")
    return(invisible(x))
  }
  overview <- overview_of(fit)
  print_overview(overview, digits)
  if (!is.null(overview$cv)) print_search(overview$cv, with_table = FALSE)
  invisible(x)
}

summary.neuralnetc <- function(object, rep = "best", ...) {
  if (...length()) warn("summary() ignores the argument(s) %s.", quoted(argument_names(...)))
  fit <- current_fit(object)
  overview <- overview_of(fit)
  if (length(fit$weights)) {
    overview$rep <- rep_index(fit, rep)
    overview$weights <- labelled_weights(fit, overview$rep)
  }
  structure(overview, class = "summary.neuralnetc")
}

overview_of <- function(fit) {
  training <- training_record(fit)
  table <- runs(fit)
  table[c("converged", "weights")] <- NULL
  if (training$likelihood) {
    for (criterion in c("aic", "bic")) {
      values <- reported(training$runs, criterion)
      table[[criterion]] <- ifelse(reported(training$runs, "usable"), values, NA)
    }
  }
  list(
    formula = formula_text(training), algorithm = training$settings$algorithm,
    sizes = training$layout$sizes, fixed = length(training$layout$fixed),
    functions = vapply(
      list(hidden = fit$act.fct, output = output_function(fit), error = fit$err.fct),
      function(fun) attr(fun, "type") %||% "function", ""
    ),
    options = option_labels(training), nobs = nrow(fit$response),
    omitted = stats::naprint(fit$na.action), runs = table,
    converged = sum(reported(training$runs, "converged")), usable = length(fit$weights),
    averages = identical(training$default_rep, "mean"), cv = fit[["cv"]]
  )
}

option_labels <- function(training) {
  settings <- training$settings
  c(
    if (isTRUE(settings$decay > 0)) paste("decay", format(settings$decay, digits = 3L)),
    if (isTRUE(settings$scale == 1)) "scaled", if (isTRUE(training$weighted)) "case weights",
    if (isTRUE(training$validation)) "stopped early on validation rows"
  )
}

print.summary.neuralnetc <- function(x, digits = 4L, ...) {
  print_overview(x, digits + 1L)
  if (!is.null(x$cv)) print_search(x$cv, with_table = TRUE)
  if (x$usable > 1L) {
    cat(sprintf("\nThe weights below are those of rep = %d.", x$rep))
    if (!x$averages && x$rep != 1L) cat(" coef() and predict() use rep = 1 unless told otherwise.")
    cat("\n")
  }
  for (layer in seq_along(x$weights)) {
    cat(sprintf("\nWeights of layer %d:\n", layer))
    print(x$weights[[layer]], digits = digits, ...)
  }
  invisible(x)
}

print_overview <- function(overview, digits, most_runs = 10L) {
  count <- nrow(overview$runs)
  spent <- overview$usable - overview$converged
  cat(sep = "", sprintf(
    "Neural network %s%s\n", paste(overview$sizes, collapse = "-"),
    if (overview$fixed > 0L) sprintf(", with %d fixed weight(s)", overview$fixed) else ""
  ))
  facts <- c(
    Formula = if (!is.null(overview$formula)) toString(overview$formula, width = 200L),
    Algorithm = if (!is.null(overview$algorithm)) toString(c(overview$algorithm, overview$options)),
    Rows = if (!is.null(overview$nobs)) {
      paste0(overview$nobs, if (nzchar(overview$omitted)) sprintf(" (%s)", overview$omitted))
    },
    Functions = toString(paste(names(overview$functions), overview$functions)),
    Converged = paste0(
      sprintf("%d of %d repetition(s)", overview$converged, count),
      if (spent > 0L) sprintf("; %d more can be used as they are", spent)
    ),
    Predicts = if (overview$usable > 1L) {
      sprintf(if (overview$averages) "the mean of %d" else "by the first of %d", overview$usable)
    }
  )
  cat(paste0(format(paste0(names(facts), ":")), " ", facts, "\n"), "\n", sep = "")
  print(utils::head(overview$runs, most_runs), digits = digits)
  if (count > most_runs) cat("... and", count - most_runs, "more. See runs().\n")
}

# A model file holds its formula as text.
formula_text <- function(training) {
  if (is.call(training$formula)) deparse1(training$formula) else training$formula
}

labelled_weights <- function(fit, index) {
  layout <- attr(fit, "training")$layout
  ends <- lapply(weight_ends(layout$sizes, fit$model.list), weight_matrices, layout["sizes"])
  Map(fit$weights[[index]], ends$from, ends$to, f = function(layer, from, to) {
    `dimnames<-`(layer, list(from[, 1L], to[1L, ]))
  })
}

# R's own printing of a list passes arguments on to each element, so other ones are let through.
print.neuralnetc <- function(x, digits = 5L, ...) {
  fit <- tryCatch(current_fit(x), error = conditionMessage)
  if (is.character(fit)) {
    cat("Neural network, with edits that cannot be summarised.", fit, "\n")
    return(invisible(x))
  }
  overview <- overview_of(fit)
  print_facts(overview)
  if (is.null(overview$cv)) print_runs(overview$runs, digits) else print_search(overview$cv, FALSE)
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
  print_facts(x)
  print_runs(x$runs, digits + 1L)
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

print_facts <- function(overview) {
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
    # cv.neuralnet() trains for a set number of steps, and does not aim to converge.
    Converged = if (is.null(overview$cv)) {
      also <- if (spent > 0L) sprintf("; %d more can be used as they are", spent) else ""
      sprintf("%d of %d repetition(s)%s", overview$converged, nrow(overview$runs), also)
    },
    Predicts = if (overview$usable > 1L) {
      way <- if (overview$averages) "the mean" else "by the first"
      sprintf("%s of %d networks", way, overview$usable)
    }
  )
  cat(paste0(format(paste0(names(facts), ":")), " ", facts, "\n"), sep = "")
}

print_runs <- function(table, digits, most = 10L) {
  cat("\n")
  print(utils::head(table, most), digits = digits)
  if (nrow(table) > most) cat("... and", nrow(table) - most, "more. See runs().\n")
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

write_model <- function(fit, path) {
  check_path(path)
  text <- jsonlite::toJSON(
    model_document(fit),
    auto_unbox = TRUE, null = "null", json_verbatim = TRUE, pretty = TRUE
  )
  bytes <- charToRaw(paste0(enc2utf8(text), "\n"))
  destination <- normalizePath(path, mustWork = FALSE) # a link goes on pointing at the model
  partial <- tempfile(".model", dirname(destination))
  on.exit(unlink(partial))
  # R only warns when a write or a rename fails.
  tryCatch(
    {
      file.create(partial)
      if (file.exists(destination)) Sys.chmod(partial, file.mode(destination), use_umask = FALSE)
      writeBin(bytes, partial)
      file.rename(partial, destination)
    },
    warning = function(w) refuse("'path' (%s) could not be written: %s", path, conditionMessage(w))
  )
  invisible(path)
}

check_path <- function(path) {
  if (!is_string(path) || !nzchar(path)) refuse("'path' must be the name of a file.")
}

model_document <- function(fit) {
  fit <- current_fit(fit)
  training <- training_record(fit)
  sizes <- training$layout$sizes
  classes <- classes_entry(fit)
  built_in <- function(fun, name) {
    if (is_custom(fun)) refuse("A model file cannot hold the custom '%s'. Use saveRDS().", name)
    attr(fun, "type")
  }
  c(
    list(
      format = "neuralnet-model", version = 1L, formula = formula_text(training),
      algorithm = training$settings$algorithm, hidden = I(sizes[-c(1L, length(sizes))]),
      activation = built_in(fit$act.fct, "act.fct"),
      output_activation = built_in(output_function(fit), "output.act.fct"),
      error_function = built_in(fit$err.fct, "err.fct")
    ),
    tree_entries(coding_trees(fit)),
    list(
      outputs = I(fit$model.list$response), classes = classes,
      binary = is.null(classes) && has_binary_targets(fit),
      fixed = I(training$layout$fixed), repetitions = repetition_entries(fit, training)
    )
  )
}

tree_entries <- function(trees) {
  exact <- function(node) {
    if (!is.null(node$number)) node$number <- json_float(node$number)
    if (!is.null(node$args)) node$args <- lapply(node$args, exact)
    node
  }
  entries <- function(values, write) {
    unname(Map(function(name, value) c(list(name = name), write(value)), names(values), values))
  }
  list(
    columns = entries(trees$columns, function(type) list(type = type)),
    factors = entries(trees$factors, function(factor) {
      list(value = exact(factor$value), levels = I(factor$levels))
    }),
    inputs = entries(trees$inputs, function(node) list(value = exact(node)))
  )
}

classes_entry <- function(fit) {
  classes <- attr(fit, "classes")
  if (!is.null(classes)) {
    list(type = classes$type %||% "text", levels = I(classes$levels))
  } else if (is.logical(fit$response) && ncol(fit$response) == 1L) {
    list(type = "logical", levels = I(c("FALSE", "TRUE")))
  }
}

repetition_entries <- function(fit, training) {
  converged <- cumsum(vapply(training$runs, function(run) run$report$converged, NA))
  Map(training$runs, converged, f = function(run, index) {
    report <- run$report
    criterion <- function(name) {
      if (report$converged && training$likelihood) json_float(fit$result.matrix[name, index])
    }
    # predict() uses the fit's own weights, which a user may have edited.
    weights <- if (report$converged) unlist(fit$weights[[index]]) else run$weights
    list(
      outcome = report$outcome, steps = json_float(report$steps), error = json_float(report$error),
      reached_threshold = json_float(report$reached.threshold),
      aic = criterion("aic"), bic = criterion("bic"),
      weights = json_floats(replace(weights, report$converged & is.na(weights), 0)),
      startweights = json_floats(run$start)
    )
  })
}

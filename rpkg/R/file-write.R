# From a fit to the model file, by way of a draft that must prove itself.

write_model <- function(fit, path) {
  check_path(path)
  fit <- current_fit(fit)
  training <- training_record(fit)
  destination <- writable_destination(path)
  draft <- tempfile(".model", dirname(destination))
  on.exit(unlink(draft, expand = FALSE))
  # R only warns when a write or a rename fails.
  writing <- function(code) {
    tryCatch(code, warning = function(warning) {
      refuse("'path' (%s) could not be written: %s", path, conditionMessage(warning))
    })
  }
  tryCatch(
    {
      bytes <- charToRaw(document_text(model_document(fit, training)))
      writing(file.create(draft))
      if (file.exists(destination)) Sys.chmod(draft, file.mode(destination), use_umask = FALSE)
      writing(writeBin(bytes, draft))
      check_predicts_alike(read_model_file(draft), fit)
    },
    neuralnetc_unsound_model = function(error) {
      refuse("A model file cannot hold this fit: %s. Use saveRDS().", conditionMessage(error))
    }
  )
  writing(file.rename(draft, destination))
  invisible(path)
}

# A link goes on pointing at the model, even if that is not there yet.
writable_destination <- function(path) {
  destination <- path.expand(path)
  for (hop in 0:40) {
    target <- Sys.readlink(destination)
    if (is.na(target) || !nzchar(target)) break
    if (hop == 40L) refuse("'path' (%s) is a loop of links.", path)
    destination <- if (startsWith(target, "/")) target else file.path(dirname(destination), target)
  }
  if (file.exists(path)) {
    if (!.Call(c_is_regular_file, path)) refuse("'path' (%s) must name a regular file.", path)
    if (file.access(path, 2L) != 0L) refuse("'path' (%s) is read-only.", path)
  }
  destination
}

check_predicts_alike <- function(loaded, fit) {
  values <- function(x) as.double(unlist(x, use.names = FALSE))
  alike <- function(a, b) identical(values(a), values(b))
  coding <- attr(fit, "coding")
  if (!is.null(fit$data) && !is_plain(coding)) {
    inputs <- lapply(list(loaded, fit), function(x) values(new_inputs(x, fit$data, FALSE)$values))
    differs <- which(inputs[[1L]] != inputs[[2L]] | is.na(inputs[[1L]]))
    if (length(differs)) {
      name <- fit$model.list$variables[(differs[1L] - 1) %/% nrow(fit$data) + 1]
      unsound("the predictor '%s' would not be computed as it is now", name)
    }
  }
  is_alike <- alike(loaded$weights, fit$weights)
  if (is_alike && length(fit$weights) && !is.null(fit$data)) {
    rows <- utils::head(fit$data, 100L)
    is_alike <- alike(predict.neuralnetc(loaded, rows), predict.neuralnetc(fit, rows))
  }
  if (!is_alike) unsound("it would not predict as the fit does")
}

model_document <- function(fit, training) {
  sizes <- training$layout$sizes
  classes <- classes_entry(fit)
  built_in <- function(fun, name) {
    if (is_custom(fun)) unsound("the custom '%s' needs R code", name)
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
      binary = is.null(classes) && has_binary_targets(fit), fixed = I(as.integer(training$layout$fixed)),
      repetitions = lapply(training$runs, repetition_entry, training)
    )
  )
}

tree_entries <- function(trees) {
  entries <- function(values, write) {
    unname(Map(function(name, value) c(list(name = name), write(value)), names(values), values))
  }
  columns <- entries(trees$columns, function(type) list(type = type))
  for (i in which(names(trees$columns) %in% trees$naive)) columns[[i]]$naive <- TRUE
  list(
    columns = columns,
    factors = entries(trees$factors, function(x) list(value = x$value, levels = I(x$levels))),
    inputs = entries(trees$inputs, function(node) list(value = node))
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

repetition_entry <- function(run, training) {
  report <- run$report
  has_criteria <- report$usable && training$likelihood
  list(
    outcome = report$outcome, steps = report$steps, error = report$error,
    reached_threshold = report$reached.threshold,
    aic = if (has_criteria) report$aic, bic = if (has_criteria) report$bic,
    weights = I(run$weights), startweights = I(run$start)
  )
}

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
    rows <- if (nrow(fit$data) > 100L) utils::head(fit$data, 100L) else fit$data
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
      format = "neuralnet-model", version = 2L, formula = formula_text(training),
      algorithm = training$settings$algorithm, hidden = I(sizes[-c(1L, length(sizes))]),
      activation = built_in(fit$act.fct, "act.fct"),
      output_activation = built_in(output_function(fit), "output.act.fct"),
      error_function = built_in(fit$err.fct, "err.fct")
    ),
    tree_entries(coding_trees(fit)),
    list(
      outputs = I(fit$model.list$response), classes = classes,
      binary = is.null(classes) && has_binary_targets(fit),
      multilabel = is.null(classes) && isTRUE(training$multilabel),
      fixed = I(as.integer(training$layout$fixed)), in_neuralnet = !isFALSE(training$in_neuralnet),
      default_rep = training$default_rep,
      options = list(
        decay = training$settings$decay %||% 0, scale = isTRUE(training$settings$scale == 1),
        weighted = isTRUE(training$weighted)
      ),
      cv = search_entry(fit[["cv"]]),
      repetitions = json_lines(lapply(lapply(training$runs, repetition_entry, training), to_json))
    )
  )
}

tree_entries <- function(trees) {
  entries <- function(values, ...) {
    json_lines(paste0("{\"name\": ", json_texts(names(values)), ", ", ..., "}", recycle0 = TRUE))
  }
  naive <- ifelse(names(trees$columns) %in% trees$naive, ", \"naive\": true", "")
  list(
    columns = entries(trees$columns, "\"type\": ", json_texts(trees$columns), naive),
    factors = entries(
      trees$factors, "\"value\": ", vapply(trees$factors, function(x) to_json(x$value), ""),
      ", \"levels\": ", vapply(trees$factors, function(x) to_json(I(x$levels)), "")
    ),
    inputs = entries(trees$inputs, "\"value\": ", node_texts(trees$inputs))
  )
}

# A wide model's inputs are mostly bare columns, which are written all at once.
node_texts <- function(nodes) {
  columns <- lapply(nodes, `[[`, "column")
  is_column <- lengths(columns) > 0L
  texts <- character(length(nodes))
  texts[is_column] <- sprintf("{\"column\": %s}", json_texts(as.character(columns[is_column])))
  texts[!is_column] <- vapply(nodes[!is_column], to_json, "")
  texts
}

classes_entry <- function(fit) {
  classes <- attr(fit, "classes")
  if (!is.null(classes)) {
    type <- classes$type %||% "text"
    list(type = type, levels = I(classes$levels), ordered = isTRUE(classes$ordered))
  } else if (is.logical(fit$response) && ncol(fit$response) == 1L) {
    list(type = "logical", levels = I(c("FALSE", "TRUE")), ordered = FALSE)
  }
}

search_entry <- function(search) {
  if (is.null(search)) {
    return(NULL)
  }
  table <- search$table
  list(
    measure = search$measure, folds = search$folds, best = search$best,
    constant_loss = search$constant.loss, linear_loss = search$linear.loss,
    candidates = lapply(seq_len(nrow(table)), function(i) {
      hidden <- table$hidden[[i]]
      list(
        hidden = I(hidden[hidden > 0]), decay = table$decay[i], loss = table$loss[i],
        standard_error = table$standard.error[i]
      )
    })
  )
}

# Weights that were edited by hand have neither steps nor a start.
repetition_entry <- function(run, training) {
  report <- run$report
  known <- function(value) if (isTRUE(value > 0)) value
  best_step <- known(report$best.step)
  list(
    outcome = report$outcome, cause = report$cause %||% "none", steps = known(report$steps),
    error = report$error, reached_threshold = report$reached.threshold,
    aic = if (training$likelihood) report$aic, bic = if (training$likelihood) report$bic,
    validation_error = if (!is.null(best_step)) report$validation.error, best_step = best_step,
    weights = I(run$weights), startweights = I(run$start %||% rep(NaN, length(run$weights)))
  )
}

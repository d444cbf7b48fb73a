# From the model file to a fit. The core checks the document, so nothing here does.

read_model <- function(path) {
  check_path(path)
  if (!.Call(c_is_regular_file, path)) refuse("'path' (%s) is not a file.", path)
  tryCatch(read_model_file(path), neuralnetc_unsound_model = function(error) {
    refuse("%s cannot be read as a model file: %s.", path, conditionMessage(error))
  })
}

check_path <- function(path) {
  if (!is_string(path) || !nzchar(path)) refuse("'path' must be the name of a file.")
}

unsound <- function(format, ...) {
  stop(errorCondition(sprintf(format, ...), class = "neuralnetc_unsound_model"))
}

read_model_file <- function(path) {
  check <- function(damage) if (!is.null(damage)) unsound("%s", iconv(damage, "UTF-8", "UTF-8", ""))
  bytes <- readBin(normalizePath(path), "raw", file.size(path))
  if (identical(bytes[1:3], as.raw(c(0xef, 0xbb, 0xbf)))) bytes <- bytes[-(1:3)]
  check(.Call(c_model_text_damage, bytes))
  text <- rawToChar(bytes)
  Encoding(text) <- "UTF-8"
  document <- tryCatch(jsonlite::parse_json(text), error = function(error) {
    unsound("it is not JSON (%s)", sub("\n.*", "", conditionMessage(error), useBytes = TRUE))
  })
  check(.Call(c_model_damage, document))
  model_from_document(document)
}

upgrade_document <- function(document) {
  document[c("in_neuralnet", "multilabel", "default_rep", "cv", "options")] <- list(
    TRUE, FALSE, NULL, NULL, list(decay = 0, scale = FALSE, weighted = FALSE)
  )
  if (!is.null(document$classes)) document$classes$ordered <- FALSE
  document$repetitions <- lapply(document$repetitions, function(entry) {
    replace(entry, c("cause", "validation_error", "best_step"), list("none", NULL, NULL))
  })
  document
}

model_from_document <- function(document) {
  if (document$version == 1) document <- upgrade_document(document)
  trees <- read_trees(document)
  output <- activations[[document$output_activation]]
  fixed <- as.integer(document$fixed)
  fit <- list(
    model.list = list(response = unlist(document$outputs), variables = names(trees$inputs)),
    err.fct = losses[[document$error_function]], act.fct = activations[[document$activation]],
    linear.output = attr(output, "type") == "linear", exclude = if (length(fixed)) fixed
  )
  coding <- list(sources = names(trees$columns))
  parts <- c("columns", "inputs")
  if (!identical(trees[parts], plain_trees(coding$sources)[parts])) coding$trees <- trees
  attr(fit, "coding") <- coding
  attr(fit, "output.act.fct") <- output
  attr(fit, "classes") <- read_classes(document$classes)
  fit$cv <- read_search(document$cv)
  sizes <- as.integer(c(length(trees$inputs), document$hidden, length(document$outputs)))
  runs <- lapply(document$repetitions, read_run)
  options <- document$options
  training <- list(
    formula = document$formula, layout = list(sizes = sizes, fixed = fixed), runs = runs,
    settings = list(
      algorithm = document$algorithm, decay = read_float(options$decay), scale = options$scale
    ),
    binary = isTRUE(document[["binary"]]), multilabel = document$multilabel,
    in_neuralnet = document$in_neuralnet, default_rep = document$default_rep,
    weighted = if (options$weighted) TRUE,
    validation = if (!all(is.na(reported(runs, "best.step")))) TRUE
  )
  has_criteria <- function(run) !is.null(run$report$aic) && !is.null(run$report$bic)
  training$likelihood <- all(vapply(usable_runs(training), has_criteria, NA))
  as_fit(fit, training)
}

# as.double() reads "NaN", "Inf" and "-Inf".
read_float <- function(value) {
  if (!is.null(value)) as.double(value)
}

read_run <- function(entry) {
  report <- c(entry[c("outcome", "cause")], outcome_traits(entry$outcome), list(
    steps = read_float(entry$steps %||% NA), error = read_float(entry$error),
    reached.threshold = read_float(entry$reached_threshold),
    aic = read_float(entry$aic), bic = read_float(entry$bic),
    validation.error = read_float(entry$validation_error), best.step = read_float(entry$best_step)
  ))
  list(report = report, weights = read_float(entry$weights), start = read_float(entry$startweights))
}

read_classes <- function(entry) {
  if (!is.null(entry)) {
    list(type = entry$type, levels = unlist(entry$levels), ordered = entry$ordered)
  }
}

read_search <- function(entry) {
  if (is.null(entry)) {
    return(NULL)
  }
  keys <- c(hidden = "hidden", decay = "decay", loss = "loss", standard.error = "standard_error")
  columns <- lapply(keys, function(key) lapply(entry$candidates, function(x) read_float(x[[key]])))
  columns[-1L] <- lapply(columns[-1L], unlist)
  columns$hidden[lengths(columns$hidden) == 0L] <- list(0)
  list(
    table = list2DF(columns), measure = entry$measure, best = read_float(entry$best),
    constant.loss = read_float(entry$constant_loss), linear.loss = read_float(entry$linear_loss),
    folds = read_float(entry$folds)
  )
}

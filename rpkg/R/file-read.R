read_model <- function(path) {
  check_path(path)
  if (!utils::file_test("-f", path)) refuse("'path' (%s) is not a file.", path)
  tryCatch(
    model_from_document(parse_document(path)),
    neuralnetc_damaged_model = function(error) {
      refuse("%s is not a sound model file: %s.", path, conditionMessage(error))
    }
  )
}

parse_document <- function(path) {
  document <- tryCatch(jsonlite::read_json(normalizePath(path)), error = function(error) {
    damaged("it is not JSON (%s)", sub("\n.*", "", conditionMessage(error), useBytes = TRUE))
  })
  field(an_object(document), "format", one_of("neuralnet-model"))
  version <- field(document, "version", a_count)
  if (version > 1) {
    refuse("%s is a model file of version %.0f, which needs a newer neuralnetc.", path, version)
  }
  document
}

model_from_document <- function(document) {
  trees <- read_trees(document)
  model_list <- list(
    response = field(document, "outputs", vector_of(a_string, 1L)), variables = names(trees$inputs)
  )
  hidden <- field(document, "hidden", vector_of(a_count))
  training <- read_training(document, c(length(trees$inputs), hidden, length(model_list$response)))
  built_in <- function(key, functions) functions[[field(document, key, one_of(names(functions)))]]
  output <- built_in("output_activation", activations)
  fit <- list(
    model.list = model_list, err.fct = built_in("error_function", losses),
    act.fct = built_in("activation", activations), linear.output = attr(output, "type") == "linear",
    exclude = if (length(training$layout$fixed)) training$layout$fixed
  )
  coding <- list(sources = names(trees$columns))
  parts <- c("columns", "inputs")
  if (!identical(trees[parts], plain_trees(coding$sources)[parts])) coding$trees <- trees
  attr(fit, "coding") <- coding
  attr(fit, "output.act.fct") <- output
  attr(fit, "classes") <- read_classes(document, model_list$response)
  attr(fit, "binary") <- if (isTRUE(document[["binary"]])) TRUE
  as_fit(fit, training)
}

read_training <- function(document, sizes) {
  count <- sum((sizes[-length(sizes)] + 1) * sizes[-1L])
  runs <- lapply(field(document, "repetitions", list_of(an_object, 1L)), read_run, count)
  fixed <- field(document, "fixed", vector_of(a_count))
  if (any(fixed > count) || is.unsorted(fixed, strictly = TRUE)) {
    damaged("'fixed' must be ascending positions of weights")
  }
  training <- list(
    formula = field(document, "formula", a_string, nullable = TRUE),
    settings = list(algorithm = field(document, "algorithm", a_string, nullable = TRUE)),
    layout = list(sizes = as.integer(sizes), fixed = as.integer(fixed)), runs = runs
  )
  has_criteria <- function(run) !is.null(run$report$aic) && !is.null(run$report$bic)
  training$likelihood <- all(vapply(usable_runs(training), has_criteria, NA))
  training
}

read_run <- function(entry, count) {
  weights <- function(key) {
    values <- field(entry, key, vector_of(a_float))
    if (length(values) != count) damaged("'%s' must have %.0f values", key, count)
    values
  }
  outcome <- field(entry, "outcome", one_of(setdiff(.Call(c_core_names)$outcomes, "running")))
  report <- list(
    outcome = outcome, converged = outcome_traits(outcome)$converged,
    usable = outcome_traits(outcome)$usable,
    steps = field(entry, "steps", a_count), error = field(entry, "error", a_float),
    reached.threshold = field(entry, "reached_threshold", a_float),
    aic = field(entry, "aic", a_float, nullable = TRUE),
    bic = field(entry, "bic", a_float, nullable = TRUE)
  )
  run <- list(report = report, weights = weights("weights"), start = weights("startweights"))
  if (report$converged && !all(is.finite(run$weights))) damaged("'weights' must be finite")
  run
}

read_classes <- function(document, outputs) {
  entry <- field(document, "classes", an_object, nullable = TRUE)
  if (is.null(entry)) {
    return(NULL)
  }
  type <- field(entry, "type", one_of(c("text", "number", "logical")))
  levels <- field(entry, "levels", distinct_strings)
  fits <- if (type == "logical") {
    length(outputs) == 1L && identical(levels, c("FALSE", "TRUE"))
  } else {
    length(outputs) > 1L && all(outputs %in% levels) && !anyDuplicated(outputs)
  }
  if (!fits) damaged("'classes' does not fit 'outputs'")
  list(type = type, levels = levels, ordered = FALSE)
}

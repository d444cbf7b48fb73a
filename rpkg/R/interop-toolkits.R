# What the adapters for parsnip, caret and mlr3 have in common.

# Trains with the defaults of cv.neuralnet(), and searches as it does if no decay is given.
# `settings` are arguments of neuralnet().
toolkit_fit <- function(formula, data, weights, settings) {
  settings <- settings[!vapply(settings, is.null, NA)]
  args <- do.call(neuralnet_frame, c(list(formula, data, weights = weights), settings))
  design <- read_design(args, baseenv(), keep_levels = TRUE)
  fit <- data_fit(design, args, call = NULL)
  choose_outputs(args, has_classes = !is.null(attr(fit, "classes")))
  recipe <- c(default_recipe(fit), threads = 1) # the toolkit spreads its fits over the cores
  rates <- grep("^learningrate", names(settings), value = TRUE)
  if (length(rates)) recipe$algorithm <- "irprop+"
  apply_recipe(recipe, args)
  check_rates(rates, unwrapped(args$algorithm))
  fit <- specify_fit(fit, args)
  if (!any(c("decay", "validation", "startweights") %in% names(settings))) {
    plan <- c(read_folds(NULL), list(sizes = list(attr(fit, "training")$shape$hidden)))
    fit <- with_best_candidate(fit, plan, args$threads)
  }
  train_ensemble(fit, args)
}

# The recipe would go by the values, but a regression stays one on a resample of only 0 and 1.
choose_outputs <- function(args, has_classes) {
  is_linear <- check_flag(args$linear.output, "linear.output")
  if (!is_given("linear.output", args)) is_linear <- !has_classes
  args$output.act.fct <- args$output.act.fct %||% if (is_linear) {
    "linear"
  } else if (!has_classes) {
    args$act.fct
  } else if (is_given("err.fct", args) && !identical(args$err.fct, "ce")) {
    "logistic"
  } else {
    "softmax"
  }
}

# neuralnet() lets these pass, as neuralnet does, but tuning one would search in vain.
check_rates <- function(rates, algorithm) {
  for (name in intersect(rates, if (is_string(algorithm)) ignored_by_neuralnet(algorithm))) {
    refuse("'%s' has no effect with \"%s\". Leave it out, or use \"irprop+\".", name, algorithm)
  }
}

# For a toolkit that hands over the predictors and the response apart.
toolkit_fit_xy <- function(x, y, weights, settings) {
  data <- plain_table(x)
  if (length(data) == 0L) refuse("There are no predictors.")
  response <- make.unique(c(names(data), ".outcome"))[length(data) + 1L]
  data[[response]] <- y
  toolkit_fit(stats::reformulate(".", response, env = baseenv()), data, weights, settings)
}

plain_table <- function(x) {
  as.data.frame(if (is.data.frame(x)) x else as.matrix(x))
}

# Saved caret and mlr3 models call this by name. "prob" has a column for every level.
toolkit_predict <- function(fit, x, type) {
  outputs <- predict.neuralnetc(fit, plain_table(x))
  if (type == "prob") {
    level_shares(fit, outputs)
  } else if (is.null(attr(fit, "classes"))) {
    unname(outputs[, 1L])
  } else {
    predicted_classes(fit, outputs)
  }
}

# The hidden activations that are worth a search.
tuned_activations <- function() {
  setdiff(names(activations), c("linear", "softmax"))
}

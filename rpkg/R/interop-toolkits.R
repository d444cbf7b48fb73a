# What the adapters for parsnip, caret and mlr3 have in common.

# Trains with the defaults of cv.neuralnet(), and searches as it does if no decay is given.
# `settings` are arguments of neuralnet().
toolkit_fit <- function(formula, data, weights, settings) {
  settings <- settings[!vapply(settings, is.null, NA)]
  args <- do.call(neuralnet_frame, c(list(formula, data, weights = weights), settings))
  design <- read_design(args, baseenv(), keep_levels = TRUE)
  shown <- as.call(c(
    quote(neuralnet),
    formula = call("~", formula[[2L]], formula[[3L]]), data = quote(data), settings
  ))
  fit <- data_fit(design, args, shown)
  apply_recipe(toolkit_recipe(fit, args), args)
  check_rates(args)
  if (!check_flag(args$linear.output, "linear.output") && is.null(args$output.act.fct)) {
    # The outputs would otherwise get the recipe's ReLU.
    has_classes <- !is.null(attr(fit, "classes"))
    args$output.act.fct <- if (has_classes) "softmax" else settings$act.fct %||% "logistic"
  }
  fit <- specify_fit(fit, args)
  if (!any(vapply(c("decay", "validation", "startweights"), is_given, NA, args))) {
    plan <- c(read_folds(NULL), list(sizes = list(attr(fit, "training")$shape$hidden)))
    fit <- with_best_candidate(fit, plan, args$threads)
  }
  train_ensemble(fit, args)
}

rate_arguments <- c("learningrate", "learningrate.limit", "learningrate.factor")

toolkit_recipe <- function(fit, args) {
  recipe <- default_recipe(fit)
  recipe$threads <- 1 # the toolkit spreads its fits over the cores
  if (any(vapply(rate_arguments, is_given, NA, args))) recipe$algorithm <- "irprop+"
  # The mode chooses the outputs, so a regression stays one on a resample that has only 0 and 1.
  if (is.null(attr(fit, "classes"))) recipe[c("output.act.fct", "err.fct")] <- NULL
  recipe
}

# neuralnet() lets these pass, as neuralnet does, but tuning one would search in vain.
check_rates <- function(args) {
  algorithm <- unwrapped(args$algorithm)
  for (name in if (is_string(algorithm)) ignored_by_neuralnet(algorithm)) {
    if (is_given(name, args)) {
      refuse("'%s' has no effect with \"%s\". Leave it out, or use \"irprop+\".", name, algorithm)
    }
  }
}

# For a toolkit that hands over the predictors and the response apart.
toolkit_fit_xy <- function(x, y, weights, settings) {
  data <- plain_table(x)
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

# From raw data to a tuned model. The core has the defaults and runs the search.

cv.neuralnet <- function(formula, data, hidden = NULL, decay = NULL, folds = NULL, rep = NULL,
                         ...) {
  args <- neuralnet_frame(formula, data, ...)
  design <- read_design(args, parent.frame())
  for (name in c("startweights", "validation")) {
    if (is.null(row_argument(name, args, design))) next
    refuse("cv.neuralnet() has no use for '%s'. Use neuralnet().", name)
  }
  fit <- data_fit(design, args, match.call())
  recipe <- default_recipe(fit)
  sizes <- candidate_sizes(hidden %||% recipe$hidden, args$exclude)
  recipe[c("hidden", "rep")] <- list(sizes[[1L]], rep %||% recipe$rep)
  apply_recipe(recipe, args)
  fit <- specify_fit(fit, args)

  plan <- read_folds(row_argument("folds", environment(), design), design)
  plan$sizes <- sizes
  plan$decays <- if (!is.null(decay)) check_numbers(decay, "decay")
  if (identical(plan$decays, double())) refuse("'decay' is empty. Use NULL for the default path.")
  train_ensemble(with_best_candidate(fit, plan, args$threads), args)
}

default_recipe <- function(fit) {
  weights <- attr(fit, "training")$case_weights
  .Call(c_default_recipe, fit$covariate, as_doubles(fit$response), weights)
}

with_best_candidate <- function(fit, plan, threads) {
  fit$cv <- search_models(fit, plan, thread_count(threads))
  training <- attr(fit, "training")
  training$shape$hidden <- training$lifesign$hidden <- fit$cv$table$hidden[[fit$cv$best]]
  training$settings$decay <- fit$cv$table$decay[fit$cv$best]
  structure(fit, training = training)
}

train_ensemble <- function(fit, args) {
  attr(fit, "training")$default_rep <- "mean"
  train_fit(fit, args$startweights, args$threads, args$future)
}

# Matches its arguments as neuralnet() does, and gives the frame.
neuralnet_frame <- function(...) {
  capture <- neuralnet
  body(capture) <- quote({
    no_other_arguments(...)
    environment()
  })
  capture(...)
}

# The recipe stands in for the arguments that were not given.
apply_recipe <- function(recipe, args) {
  has_own_outputs <- !is.null(args$output.act.fct)
  if (isFALSE(args$linear.output) && !has_own_outputs && !is_given("act.fct", args)) {
    # This asks for outputs between 0 and 1, which the recipe's hidden units would not give.
    if (recipe$output.act.fct == "linear") recipe$output.act.fct <- "logistic"
  } else if (has_own_outputs || is_given("linear.output", args)) {
    recipe[c("output.act.fct", "err.fct")] <- NULL
  }
  if (identical(recipe$output.act.fct, "softmax") && is_given("err.fct", args)) {
    if (!identical(args$err.fct, "ce")) recipe$output.act.fct <- "logistic"
  }
  recipe$scale <- TRUE
  for (name in names(recipe)) {
    if (!is_given(name, args) || is.null(args[[name]])) args[[name]] <- recipe[[name]]
  }
  control <- list(at_stepmax = "stop", starts = "small")
  args$control <- utils::modifyList(control, check_control(args$control))
}

candidate_sizes <- function(hidden, exclude) {
  sizes <- unname(if (is.list(hidden)) hidden else list(hidden))
  if (length(sizes) == 0L || any(lengths(sizes) == 0L)) {
    refuse("'hidden' is empty. Use 0 for no hidden layer.")
  }
  if (length(sizes) > 1L && length(exclude)) refuse("'exclude' needs one size in 'hidden'.")
  unique(lapply(sizes, function(units) rounded_down(check_numbers(units, "hidden"), "hidden")))
}

read_folds <- function(folds, design) {
  if (is.null(folds) || is_number(folds)) {
    return(list(folds = as.double(folds %||% NaN)))
  }
  labels <- if (is.atomic(folds) && length(folds) == nrow(design$given)) folds[design$rows]
  if (is.null(labels) || anyNA(labels)) {
    refuse("'folds' must be a count, or the label of a fold for each row of 'data'.")
  }
  list(folds = NaN, fold = match(labels, unique(labels)) - 1L)
}

search_models <- function(fit, plan, threads) {
  found <- with_trainer(training_job(fit), function(trainer) {
    .Call(c_trainer_search, trainer, c(plan, seed = stats::rnorm(1L)), threads)
  })
  if (!is.nan(found$outlier[2L])) {
    warn(
      paste(
        "'%s' has values, such as %g, so extreme that scaling leaves its others nearly alike.",
        "Correct them, or transform a skewed column, as with log1p()."
      ),
      c(fit$model.list$variables, fit$model.list$response)[found$outlier[1L]], found$outlier[2L]
    )
  }
  found$outlier <- NULL
  columns <- found$table
  found$table <- list2DF(list(
    hidden = plan$sizes[columns[1L, ]], decay = columns[2L, ], loss = columns[3L, ],
    standard.error = columns[4L, ]
  ))
  found
}

neuralnet <- function(formula, data, hidden = 1, threshold = 0.01, stepmax = 1e+05, rep = 1,
                      startweights = NULL, learningrate.limit = NULL,
                      learningrate.factor = list(minus = 0.5, plus = 1.2), learningrate = NULL,
                      lifesign = "none", lifesign.step = 1000, algorithm = "rprop+",
                      err.fct = "sse", act.fct = "logistic", linear.output = TRUE, exclude = NULL,
                      constant.weights = NULL, likelihood = FALSE, output.act.fct = NULL,
                      control = list(), threads = NULL, trace = FALSE, future = FALSE) {
  call <- match.call()
  data <- check_data(data)
  formula <- check_formula(formula, parent.frame())
  lifesign <- check_choice(lifesign, "lifesign", c("none", "minimal", "full"))
  training <- list(
    formula = as.call(as.list(formula)), # without its environment, which saveRDS() would keep
    settings = training_settings(
      algorithm, threshold, stepmax, learningrate.limit, learningrate.factor, learningrate,
      control, trace, lifesign
    ),
    shape = network_shape(hidden, rep, exclude, constant.weights),
    likelihood = check_flag(likelihood, "likelihood"),
    lifesign = list(
      level = lifesign, step = check_count(lifesign.step, "lifesign.step"),
      hidden = hidden, threshold = threshold, stepmax = stepmax, rep = rep
    )
  )
  check_flag(linear.output, "linear.output")
  if (!is.null(output.act.fct)) {
    output.act.fct <- fit_function(output.act.fct, "output.act.fct", activations)
    is_linear <- attr(output.act.fct, "type") == "linear"
    if (!missing(linear.output) && linear.output && !is_linear) {
      refuse("'linear.output = TRUE' contradicts 'output.act.fct'. Leave one of them out.")
    }
    linear.output <- is_linear
  }

  design <- build_design(formula, data)
  response <- design$response
  predictors <- design$predictors
  fit <- list(
    call = call, response = response$matrix, covariate = predictors$matrix,
    model.list = list(response = response$labels, variables = predictors$labels),
    err.fct = fit_function(err.fct, "err.fct", losses),
    act.fct = fit_function(act.fct, "act.fct", activations),
    linear.output = linear.output, data = data, exclude = exclude
  )
  attr(fit, "output.act.fct") <- output.act.fct
  attr(fit, "coding") <- predictors$coding
  attr(fit, "classes") <- response$classes
  train_fit(fit, training, startweights, threads, future)
}

check_data <- function(data) {
  if (missing(data) || !(is.list(data) || is.matrix(data) || isS4(data) || is.object(data))) {
    refuse("'data' must be a data frame, a list of columns or a matrix.")
  }
  data <- as.data.frame(data)
  if (nrow(data) == 0L) refuse("'data' has no rows.")
  data
}

check_formula <- function(formula, env) {
  if (missing(formula)) refuse("'formula' is missing.")
  if (!inherits(formula, "formula")) {
    force(formula)
    formula <- tryCatch(stats::as.formula(formula, env), error = function(error) NULL)
  }
  if (length(formula) != 3L) refuse("'formula' must be a formula with two sides, as y ~ a + b is.")
  if (is.null(environment(formula))) environment(formula) <- env
  formula
}

neuralnet <- function(formula, data, hidden = 1, threshold = 0.01, stepmax = 1e+05, rep = 1,
                      startweights = NULL, learningrate.limit = NULL,
                      learningrate.factor = list(minus = 0.5, plus = 1.2), learningrate = NULL,
                      lifesign = "none", lifesign.step = 1000, algorithm = "rprop+",
                      err.fct = "sse", act.fct = "logistic", linear.output = TRUE, exclude = NULL,
                      constant.weights = NULL, likelihood = FALSE, ..., output.act.fct = NULL,
                      subset = NULL, na.action = NULL,
                      control = list(), threads = NULL, trace = FALSE, future = FALSE) {
  no_other_arguments(...)
  fit <- data_fit(environment(), match.call(), parent.frame())
  train_fit(specify_fit(fit, environment()), startweights, threads, future)
}

# `args` is the frame of a call to neuralnet().
is_given <- function(name, args) {
  !eval(call("missing", as.name(name)), args)
}

# The beginning of a fit: the data, as the formula reads them.
data_fit <- function(args, call, caller) {
  data <- check_data(if (is_given("data", args)) args$data)
  formula <- check_formula(if (is_given("formula", args)) args$formula, caller)
  design <- build_design(formula, data, data_argument("subset", args, data, formula), args$na.action)
  response <- design$response
  predictors <- design$predictors
  fit <- list(
    call = call, response = response$matrix, covariate = predictors$matrix,
    model.list = list(response = response$labels, variables = predictors$labels),
    err.fct = NULL, act.fct = NULL, linear.output = NULL, data = design$data, exclude = NULL
  )
  fit$na.action <- design$na.action
  attr(fit, "coding") <- predictors$coding
  attr(fit, "classes") <- response$classes
  attr(fit, "training") <- list(
    formula = as.call(as.list(formula)) # without its environment, which saveRDS() would keep
  )
  fit
}

# As in lm(), an argument that has a value for each row may use the columns of the data.
data_argument <- function(name, args, data, formula) {
  code <- eval(call("substitute", as.name(name)), args)
  if (!any(all.vars(code) %in% names(data))) {
    return(args[[name]])
  }
  tryCatch(eval(code, data, environment(formula)), error = function(error) {
    refuse("'%s' fails in 'data': %s", name, conditionMessage(error))
  })
}

# Adds the network, and how to train it.
specify_fit <- function(fit, args) {
  output <- args$output.act.fct
  is_linear <- check_flag(args$linear.output, "linear.output")
  fit$linear.output <- args$linear.output
  if (!is.null(output)) {
    output <- fit_function(output, "output.act.fct", activations)
    fit$linear.output <- attr(output, "type") == "linear"
    if (is_given("linear.output", args) && is_linear && !fit$linear.output) {
      refuse("'linear.output = TRUE' contradicts 'output.act.fct'. Leave one of them out.")
    }
  }
  attr(fit, "output.act.fct") <- output
  fit$err.fct <- fit_function(args$err.fct, "err.fct", losses)
  fit$act.fct <- fit_function(args$act.fct, "act.fct", activations)
  fit["exclude"] <- list(args$exclude)
  attr(fit, "training") <- c(attr(fit, "training"), list(
    settings = training_settings(args),
    shape = network_shape(args$hidden, args$rep, args$exclude, args$constant.weights),
    likelihood = check_flag(args$likelihood, "likelihood"), lifesign = lifesign_settings(args)
  ))
  fit
}

check_data <- function(data) {
  if (!(is.list(data) || is.matrix(data) || isS4(data) || is.object(data))) {
    refuse("'data' must be a data frame, a list of columns or a matrix.")
  }
  data <- as.data.frame(data)
  if (nrow(data) == 0L) refuse("'data' has no rows.")
  data
}

check_formula <- function(formula, env) {
  if (!inherits(formula, "formula")) {
    force(formula)
    formula <- tryCatch(stats::as.formula(formula, env), error = function(error) NULL)
  }
  if (length(formula) != 3L) refuse("'formula' must be a formula with two sides, as y ~ a + b is.")
  if (is.null(environment(formula))) environment(formula) <- env
  formula
}

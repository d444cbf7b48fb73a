neuralnet <- function(formula, data, hidden = 1, threshold = 0.01, stepmax = 1e+05, rep = 1,
                      startweights = NULL, learningrate.limit = NULL,
                      learningrate.factor = list(minus = 0.5, plus = 1.2), learningrate = NULL,
                      lifesign = "none", lifesign.step = 1000, algorithm = "rprop+",
                      err.fct = "sse", act.fct = "logistic", linear.output = TRUE, exclude = NULL,
                      constant.weights = NULL, likelihood = FALSE, ..., output.act.fct = NULL,
                      decay = 0, scale = FALSE, weights = NULL, validation = NULL, subset = NULL,
                      na.action = NULL, control = list(), threads = NULL, trace = FALSE,
                      future = FALSE) {
  no_other_arguments(...)
  args <- environment()
  fit <- data_fit(read_design(args, parent.frame()), args, match.call())
  train_fit(specify_fit(fit, args), startweights, threads, future)
}

# `args` is the frame of a call to neuralnet().
is_given <- function(name, args) {
  !eval(call("missing", as.name(name)), args)
}

# Adds the network to a fit, and how to train it.
specify_fit <- function(fit, args) {
  output <- args$output.act.fct
  loss <- args$err.fct
  is_linear <- check_flag(args$linear.output, "linear.output")
  fit$linear.output <- args$linear.output
  if (!is.null(output)) {
    output <- fit_function(output, "output.act.fct", activations)
    fit$linear.output <- attr(output, "type") == "linear"
    if (is_given("linear.output", args) && is_linear && !fit$linear.output) {
      refuse("'linear.output = TRUE' contradicts 'output.act.fct'. Leave one of them out.")
    }
    if (attr(output, "type") == "softmax" && !is_given("err.fct", args)) loss <- "ce"
  }
  attr(fit, "output.act.fct") <- output
  fit$err.fct <- fit_function(loss, "err.fct", losses)
  if (identical(output, activations$softmax) && identical(fit$err.fct, losses$ce)) {
    fit$err.fct <- multinomial_loss
  }
  fit$act.fct <- fit_function(args$act.fct, "act.fct", activations)
  fit["exclude"] <- list(args$exclude)
  attr(fit, "training") <- c(attr(fit, "training"), list(
    settings = training_settings(args),
    shape = network_shape(args$hidden, args$rep, args$exclude, args$constant.weights),
    likelihood = check_flag(args$likelihood, "likelihood"), lifesign = lifesign_settings(args)
  ))
  fit
}

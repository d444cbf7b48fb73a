predict.neuralnetc <- function(object, newdata, rep = 1, all.units = FALSE,
                               type = c("response", "prob", "class"), ...) {
  fit <- unclass(object) # spares a search for methods on each `$`
  weights <- fit$weights[[converged_index(fit, rep)]]
  all.units <- !missing(all.units) && check_flag(all.units, "all.units")
  if (missing(newdata) || is.null(newdata)) {
    if (...length()) {
      refuse("predict() has no argument %s. Pass the data as 'newdata'.", quoted(names(list(...))))
    }
    newdata <- training_data(fit)$covariate
    inputs <- list(values = newdata, rows = rownames(newdata))
  } else {
    inputs <- new_inputs(fit, newdata, all.units)
  }
  functions <- list(
    hidden = core_activation(fit$act.fct, "act.fct", for_training = FALSE),
    output = core_activation(output_function(fit), "output.act.fct", for_training = FALSE)
  )
  outputs <- .Call(c_predict_layers, weights, inputs$values, functions, all.units, exp_is_linear())
  if (!missing(type)) type <- check_choice(type, "type", c("response", "prob", "class"))
  if (all.units) {
    if (type[1L] != "response") refuse("'all.units' needs type = \"response\".")
    if (!is.null(inputs$rows)) outputs <- lapply(outputs, `dimnames<-`, list(inputs$rows, NULL))
    return(c(list(inputs$table %||% inputs$values), outputs))
  }
  if (!is.null(inputs$rows)) dimnames(outputs) <- list(inputs$rows, NULL)
  switch(type[1L],
    response = outputs,
    prob = class_probabilities(fit, outputs),
    class = predicted_classes(fit, outputs)
  )
}

compute <- function(x, covariate, rep = 1) {
  check_fit(x, "x", "nn")
  # cbind() names a time series' columns after the text `pred[[i]]`, as it does in neuralnet.
  pred <- predict.neuralnetc(x, covariate, rep, all.units = TRUE)
  last <- length(pred)
  for (i in seq_len(last - 1L)) pred[[i]] <- cbind(1, pred[[i]])
  list(neurons = pred[-last], net.result = pred[[last]])
}

check_fit <- function(fit, name, class = "neuralnetc") {
  if (!inherits(fit, class)) refuse("'%s' must be a network fitted by neuralnet().", name)
}

training_data <- function(fit) {
  if (is.null(fit$covariate)) refuse("This needs the training data, which a model file lacks.")
  fit
}

# `rep` counts the converged repetitions, as the fit's own lists do.
converged_index <- function(fit, rep) {
  count <- length(fit$weights)
  if (count == 0L) {
    refuse(paste(
      "No repetition converged, so the fit has no weights. runs() shows how each ended,",
      "and resume() goes on with a larger 'stepmax'."
    ))
  }
  if (is.numeric(rep) && length(rep) == 1L && any(rep == seq_len(count), na.rm = TRUE)) {
    return(rep)
  }
  if (!identical(rep, "best")) {
    refuse("'rep' must be \"best\" or the number of a converged repetition, 1 to %d.", count)
  }
  which.min(fit$result.matrix["error", ])
}

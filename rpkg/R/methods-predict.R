predict.neuralnetc <- function(object, newdata = NULL, rep = NULL, all.units = FALSE,
                               type = "response", ..., run = NULL) {
  fit <- unclass(object) # spares a search for methods on each `$`
  networks <- if (is.null(run)) fit$weights[rep_indices(fit, rep)] else of_runs(object, run, rep)
  all.units <- !missing(all.units) && check_flag(all.units, "all.units")
  if (...length()) check_ignorable(..., lacks_data = is.null(newdata))
  inputs <- if (is.null(newdata)) {
    list(values = training_data(fit)$covariate, rows = rownames(fit$covariate))
  } else {
    new_inputs(fit, newdata, all.units)
  }
  if (all.units) {
    if (isTRUE(type %in% c("prob", "class"))) warn("'type' has no effect with 'all.units'.")
    return(all_units(fit, networks, inputs))
  }
  outputs <- apply_weights(fit, networks[[1L]], inputs$values)
  if (length(networks) > 1L) {
    for (weights in networks[-1L]) outputs <- outputs + apply_weights(fit, weights, inputs$values)
    outputs <- outputs / length(networks)
  }
  if (!is.null(inputs$rows)) dimnames(outputs) <- list(inputs$rows, NULL)
  if (is.null(newdata)) outputs <- stats::napredict(stats::na.action(fit), outputs)
  if (missing(type)) outputs else outputs_as(type, fit, outputs)
}

compute <- function(x, covariate, rep = 1) {
  # Scripts slim a fit down to a plain list of the elements that this needs.
  if (!is.list(x) || is.null(x[["model.list"]])) check_fit(x, "x")
  if (missing(covariate)) covariate <- NULL
  # Where the fit predicts the mean of its repetitions, no one set of neurons gives that.
  if (missing(rep) && length(rep_indices(x, NULL)) > 1L) {
    return(list(neurons = NULL, net.result = predict.neuralnetc(x, covariate)))
  }
  # cbind() names a time series' columns after the text `pred[[i]]`, as it does in neuralnet.
  pred <- predict.neuralnetc(x, covariate, rep, all.units = TRUE)
  last <- length(pred)
  for (i in seq_len(last - 1L)) pred[[i]] <- cbind(1, pred[[i]])
  list(neurons = pred[-last], net.result = pred[[last]])
}

apply_weights <- function(fit, weights, inputs, all_layers = FALSE) {
  functions <- list(
    hidden = core_activation(fit$act.fct, "act.fct", for_training = FALSE),
    output = core_activation(output_function(fit), "output.act.fct", for_training = FALSE),
    in_neuralnet = attr(fit, "training")$in_neuralnet
  )
  .Call(c_predict_layers, weights, inputs, functions, all_layers, host_findings())
}

all_units <- function(fit, networks, inputs) {
  if (length(networks) > 1L) refuse("Hidden units cannot be averaged, so 'rep' must be one number.")
  layers <- apply_weights(fit, networks[[1L]], inputs$values, all_layers = TRUE)
  if (!is.null(inputs$rows)) layers <- lapply(layers, `dimnames<-`, list(inputs$rows, NULL))
  c(list(inputs$table %||% inputs$values), layers)
}

of_runs <- function(fit, run, rep) {
  if (!is.null(rep)) refuse("Give 'rep' or 'run', not both.")
  networks <- runs(fit)$weights
  if (!is.numeric(run) || length(run) == 0L || !all(run %in% seq_along(networks))) {
    refuse("'run' must be row numbers of runs(fit), from 1 to %d.", length(networks))
  }
  networks[run]
}

# neuralnet's predict() ignores other arguments. That passes unless it would mislead.
check_ignorable <- function(..., lacks_data, interval = "none", se.fit = FALSE) {
  if (!identical(interval, "none") || !isFALSE(se.fit)) {
    refuse("predict() gives no 'interval' or 'se.fit' for a network.")
  }
  if (...length() == 0L) {
    return()
  }
  names <- argument_names(...)
  if (lacks_data) refuse("predict() has no argument %s. Pass the data as 'newdata'.", quoted(names))
  warn("predict() has no argument %s, and ignores it.", quoted(names))
}

# neuralnet ignores `type`, so scripts pass all kinds.
outputs_as <- function(type, fit, outputs) {
  type <- unwrapped(type)
  if (!is_string(type) || !type %in% c("prob", "class")) {
    return(outputs)
  }
  if (is.null(response_classes(fit))) {
    warn("type = \"%s\" needs a categorical, logical or 0/1 response. These are the outputs.", type)
    return(outputs)
  }
  if (type == "class" && isTRUE(attr(fit, "training")$multilabel)) {
    warn(
      "A row can have any number of these labels, and type = \"class\" gives only %s",
      "the likeliest. Use predict(type = \"prob\") > 0.5."
    )
  }
  if (type == "prob") class_probabilities(fit, outputs) else predicted_classes(fit, outputs)
}

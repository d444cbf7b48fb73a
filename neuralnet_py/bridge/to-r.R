# Puts an R fit together from a Python one's parts.

# A formula whose names are symbols, whatever text they hold.
formula_from_names <- function(responses, predictors) {
  sum_of <- function(names) Reduce(function(a, b) call("+", a, b), lapply(names, as.name))
  stats::as.formula(call("~", sum_of(responses), sum_of(predictors)), globalenv())
}

# An object of neuralnet's own class that has its functions, and nothing else yet.
neuralnet_shell <- function(act_fct, err_fct, linear_output) {
  namespace <- asNamespace("neuralnet")
  structure(class = "nn", list(
    err.fct = namespace$convert.error.function(err_fct)$fct,
    act.fct = namespace$convert.activation.function(act_fct)$fct,
    linear.output = linear_output
  ))
}

# Whether a model frame names its rows depends on R's version.
model_frame_rows <- function(data) {
  frame <- data[0]
  frame$y <- 0
  rownames(as.matrix(stats::model.frame(~y, frame)))
}

# Gives `shell` a Python fit's `fields`, with the names and types that neuralnet's own would have.
fill_fit <- function(shell, fields, about) {
  labels <- fields$model.list
  rows <- about$row_names
  named_rows <- function(matrix) if (is.null(rows)) matrix else `rownames<-`(matrix, rows)
  if (!is.null(fields$covariate)) {
    if (about$is_logical) storage.mode(fields$response) <- "logical"
    response_rows <- if (about$is_logical && length(labels$response) > 1) {
      as.character(seq_len(nrow(fields$response)))
    } else {
      model_frame_rows(fields$data)
    }
    dimnames(fields$response) <- list(response_rows, labels$response)
    is_lone <- length(labels$variables) == 1
    if (is_lone) rows <- NULL
    dimnames(fields$covariate) <- list(rows, if (is_lone) "" else labels$variables)
  }
  if (length(fields$net.result)) {
    fields$net.result <- lapply(fields$net.result, named_rows)
    if (about$hidden[[1]] > 0) {
      fields$generalized.weights <- lapply(fields$generalized.weights, named_rows)
    }
  }
  if (length(fields$weights)) {
    as_reported <- function(layer) replace(layer, is.nan(layer), NA)
    fields$weights <- lapply(fields$weights, lapply, as_reported)
    fields$startweights <- lapply(fields$startweights, lapply, as_reported)
    dimnames(fields$result.matrix) <- list(about$result_names, NULL)
  }
  formula <- formula_from_names(labels$response, labels$variables)
  fields$call <- call("neuralnet", formula = formula, data = quote(data), hidden = about$hidden)
  fields$call$algorithm <- about$algorithm

  fit <- unclass(shell)
  fit[names(fields)] <- fields
  order <- c(
    "call", "response", "covariate", "model.list", "err.fct", "act.fct", "linear.output", "data",
    "exclude", "net.result", "weights", "generalized.weights", "startweights", "result.matrix"
  )
  fit <- fit[union(intersect(order, names(fit)), names(fit))]
  attributes(fit) <- c(attributes(fit), attributes(shell)[names(attributes(shell)) != "names"])
  if (!is.null(attr(fit, "training"))) {
    for (name in c("case_weights", "held_out")) attr(fit, "training")[[name]] <- about[[name]]
  }
  fit
}

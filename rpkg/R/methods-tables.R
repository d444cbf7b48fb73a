# A fit as R's modelling generics and broom's verbs show it.

fitted.neuralnetc <- function(object, rep = 1, ...) {
  outputs <- training_data(object)$net.result[[rep_index(object, rep)]]
  dimnames(outputs) <- list(row.names(object$data), object$model.list$response)
  outputs
}

residuals.neuralnetc <- function(object, rep = 1, ...) {
  outputs <- fitted(object, rep)
  unname(object$response) - outputs
}

coef.neuralnetc <- function(object, rep = 1, ...) {
  index <- rep_index(object, rep)
  values <- object$result.matrix[, index]
  utils::tail(values, length(unlist(object$weights[[index]])))
}

tidy.neuralnetc <- function(x, rep = 1, ...) {
  estimates <- coef(x, rep)
  layout <- training_record(x)$layout
  layers <- x$weights[[1L]]
  data.frame(
    term = names(estimates), layer = rep.int(seq_along(layers), lengths(layers)),
    weight_ends(layout$sizes, x$model.list),
    estimate = unname(estimates), fixed = seq_along(estimates) %in% layout$fixed
  )
}

glance.neuralnetc <- function(x, rep = 1, ...) {
  training <- training_record(x)
  weights <- coef(x, rep)
  figures <- x$result.matrix[, rep_index(x, rep)]
  data.frame(
    algorithm = training$settings$algorithm %||% NA_character_,
    error = figures[["error"]], reached.threshold = figures[["reached.threshold"]],
    steps = figures[["steps"]], AIC = unname(figures["aic"]), BIC = unname(figures["bic"]),
    df = length(weights) - length(training$layout$fixed), nobs = nrow(x$response) %||% NA_integer_
  )
}

augment.neuralnetc <- function(x, newdata = NULL, rep = 1, ...) {
  outputs <- predict(x, newdata, rep)
  table <- newdata %||% x$data
  if (is.null(dim(table))) table <- as_table(table, attr(x, "coding")$sources)
  table <- as.data.frame(table)
  suffixes <- if (ncol(outputs) > 1L) paste0("_", x$model.list$response)
  table[paste0(".fitted", suffixes)] <- as.data.frame(outputs)
  if (is.null(newdata)) table[paste0(".resid", suffixes)] <- as.data.frame(residuals(x, rep))
  if (!is.null(response_classes(x))) table$.class <- predicted_classes(x, outputs)
  table
}

# A fit as R's modelling generics and broom's verbs show it. Each follows predict()'s `rep`.

fitted.neuralnetc <- function(object, rep = NULL, ...) {
  no_other_arguments(...)
  stats::napredict(stats::na.action(object), fitted_rows(object, rep))
}

residuals.neuralnetc <- function(object, rep = NULL, ..., type = "response") {
  no_other_arguments(...)
  check_choice(type, "type", "response")
  stats::naresid(stats::na.action(object), residual_rows(object, rep))
}

# A row for each that was trained on.
fitted_rows <- function(fit, rep) {
  fit <- training_data(current_fit(fit))
  indices <- rep_indices(fit, rep)
  outputs <- Reduce(`+`, fit$net.result[indices]) / length(indices)
  dimnames(outputs) <- list(row.names(fit$data), fit$model.list$response)
  outputs
}

residual_rows <- function(fit, rep) {
  outputs <- fitted_rows(fit, rep)
  outputs[] <- as_doubles(fit$response) - outputs
  outputs
}

coef.neuralnetc <- function(object, rep = NULL, ...) {
  no_other_arguments(...)
  object <- current_fit(object)
  indices <- rep_indices(object, rep)
  count <- sum(lengths(object$weights[[1L]]))
  weights <- utils::tail(object$result.matrix[, indices, drop = FALSE], count)
  if (length(indices) == 1L) weights[, 1L] else `colnames<-`(weights, paste0("rep", indices))
}

tidy.neuralnetc <- function(x, rep = NULL, ..., conf.int = FALSE, conf.level = 0.95) {
  no_other_arguments(...)
  conf.int <- check_flag(conf.int, "conf.int")
  quantile <- stats::qnorm((1 + check_share(conf.level, "conf.level")) / 2)
  x <- current_fit(x)
  layout <- attr(x, "training")$layout
  indices <- rep_indices(x, rep)
  do.call(rbind, lapply(indices, function(index) {
    estimates <- coef.neuralnetc(x, index)
    layers <- x$weights[[index]]
    table <- data.frame(
      term = names(estimates), layer = rep.int(seq_along(layers), lengths(layers)),
      weight_ends(layout$sizes, x$model.list),
      estimate = unname(estimates), fixed = seq_along(estimates) %in% layout$fixed
    )
    if (conf.int) {
      table$std.error <- standard_errors(identified_sandwich(x, index))
      table$conf.low <- table$estimate - quantile * table$std.error
      table$conf.high <- table$estimate + quantile * table$std.error
    }
    if (length(indices) > 1L) cbind(rep = index, table) else table
  }))
}

glance.neuralnetc <- function(x, rep = NULL, ...) {
  no_other_arguments(...)
  x <- current_fit(x)
  training <- attr(x, "training")
  indices <- rep_indices(x, rep)
  has_data <- !is.null(x$covariate)
  likelihood <- if (has_data) log_likelihood(x, indices)
  criterion <- function(of) if (is.null(likelihood)) NA_real_ else as.double(of(likelihood))
  # A mean of networks was not trained as one.
  figure <- function(name) if (length(indices) == 1L) x$result.matrix[[name, indices]] else NA_real_
  data.frame(
    algorithm = training$settings$algorithm %||% NA_character_, error = figure("error"),
    reached.threshold = figure("reached.threshold"), steps = figure("steps"),
    logLik = criterion(identity), AIC = criterion(stats::AIC), BIC = criterion(stats::BIC),
    df = length(indices) * parameter_count(x),
    nobs = if (has_data) nobs.neuralnetc(x) else NA_integer_
  )
}

# broom says `newdata`, and tidymodels `new_data`.
augment.neuralnetc <- function(x, newdata = NULL, rep = NULL, ..., new_data = NULL) {
  no_other_arguments(...)
  if (!is.null(newdata) && !is.null(new_data)) refuse("Give 'newdata' or 'new_data', not both.")
  newdata <- newdata %||% new_data
  outputs <- if (is.null(newdata)) fitted_rows(x, rep) else predict.neuralnetc(x, newdata, rep)
  table <- newdata %||% x$data
  if (is.null(dim(table))) table <- as_table(table, attr(x, "coding")$sources)
  table <- as.data.frame(table)
  suffixes <- if (ncol(outputs) > 1L) paste0("_", x$model.list$response)
  table[paste0(".fitted", suffixes)] <- as.data.frame(outputs)
  if (is.null(newdata)) table[paste0(".resid", suffixes)] <- as.data.frame(residual_rows(x, rep))
  if (!is.null(response_classes(x))) table$.class <- predicted_classes(x, outputs)
  table
}

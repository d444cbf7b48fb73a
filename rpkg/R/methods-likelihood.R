# The likelihood of a fit, as lm(), glm() and multinom() have it. AIC() and BIC() follow from it.

logLik.neuralnetc <- function(object, ..., rep = NULL) {
  no_other_arguments(...)
  object <- training_data(current_fit(object))
  log_likelihood(object, rep_indices(object, rep)) %||% refuse(paste(
    "A custom 'err.fct' has no known likelihood. If it is the negative log-likelihood, train with",
    "likelihood = TRUE."
  ))
}

# `use.fallback` is the generic's, and has no part where the count is known.
nobs.neuralnetc <- function(object, use.fallback = FALSE, ...) {
  no_other_arguments(...)
  sum(row_weights(training_data(object)) > 0)
}

# How much each row counted in training.
row_weights <- function(fit) {
  training <- attr(fit, "training")
  (training$case_weights %||% rep(1, nrow(fit$response))) * !(training$held_out %||% FALSE)
}

# NULL if the error function is not known to give one.
log_likelihood <- function(fit, indices) {
  weights <- row_weights(fit)
  used <- weights > 0
  outputs <- fitted_rows(fit, indices)
  targets <- as_doubles(fit$response)
  # The weights of a mean of networks are not the parameters of one model.
  df <- if (length(indices) == 1L) parameter_count(fit) else NA_real_
  total <- function(terms) colSums(weights[used] * terms[used, , drop = FALSE])
  type <- attr(fit$err.fct, "type")
  if (type == "sse") {
    # Independent normal errors, with a variance for each output.
    variances <- total((targets - outputs)^2) / sum(used)
    value <- sum(sum(log(weights[used])) - sum(used) * (log(2 * pi * variances) + 1)) / 2
    df <- df + ncol(targets)
  } else if (type == "ce") {
    log_share <- function(shares, chances) ifelse(shares == 0, 0, shares * log(chances))
    terms <- log_share(targets, outputs)
    if (!has_softmax(fit)) terms <- terms + log_share(1 - targets, 1 - outputs)
    value <- sum(total(terms))
  } else if (attr(fit, "training")$likelihood) {
    value <- -sum(total(array(fit$err.fct(outputs, targets), dim(targets))))
  } else {
    return(NULL)
  }
  structure(value, df = df, nobs = sum(used), class = "logLik")
}

has_softmax <- function(fit) {
  attr(output_function(fit), "type") == "softmax"
}

# Softmax ignores a shift of all the outputs' weights from one input.
parameter_count <- function(fit) {
  layers <- fit$weights[[1L]]
  is_free <- !seq_len(sum(lengths(layers))) %in% attr(fit, "training")$layout$fixed
  last <- layers[[length(layers)]]
  last[] <- utils::tail(is_free, length(last))
  sum(is_free) - has_softmax(fit) * sum(rowSums(last) == ncol(last))
}

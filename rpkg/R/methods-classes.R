# Reads a network's outputs as classes.

# The levels that predictions can take. A lone output is the score of the second of two.
response_classes <- function(fit) {
  classes <- attr(fit, "classes")
  if (is.null(classes) && has_binary_targets(fit)) {
    labels <- fit$model.list$response
    binary <- if (is.logical(fit$response)) c("FALSE", "TRUE") else c("0", "1")
    classes <- list(levels = if (length(labels) == 1L) binary else labels, ordered = FALSE)
  }
  classes
}

# Fits of ours know. Those of neuralnet and of version 0.1.0 are asked.
has_binary_targets <- function(fit) {
  attr(fit, "training")$binary %||% attr(fit, "binary") %||%
    (!is.null(fit$response) && all(fit$response == 0 | fit$response == 1))
}

# A column of scores for each level. Levels that training never saw get `absent`.
class_scores <- function(fit, outputs, absent) {
  levels <- response_classes(fit)$levels
  if (is.null(levels)) refuse("This 'type' needs a categorical, logical or 0/1 response.")
  scores <- matrix(absent, nrow(outputs), length(levels))
  dimnames(scores) <- list(rownames(outputs), levels)
  if (ncol(outputs) == 1L) {
    scores[] <- c(1 - outputs, outputs)
  } else {
    scores[, match(fit$model.list$response, levels)] <- outputs
  }
  scores
}

predicted_classes <- function(fit, outputs) {
  scores <- class_scores(fit, outputs, absent = -Inf)
  levels <- colnames(scores)
  factor(levels[max.col(scores, "first")], levels, ordered = response_classes(fit)$ordered)
}

# Luce's rule: each class's share of the outputs, which are first cut off at 0.
level_shares <- function(fit, outputs) {
  scores <- class_scores(fit, outputs, absent = -Inf)
  shares <- pmax(scores, 0)
  empty <- which(rowSums(shares) == 0)
  shares[cbind(empty, max.col(scores[empty, , drop = FALSE], "first"))] <- 1
  shares / rowSums(shares)
}

# A column for each output, as scripts written for neuralnet expect.
class_probabilities <- function(fit, outputs) {
  shares <- level_shares(fit, outputs)
  shares[, if (ncol(outputs) == 1L) 2L else match(fit$model.list$response, colnames(shares)),
    drop = FALSE
  ]
}

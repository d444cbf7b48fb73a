# Reads a network's outputs as classes.

# The levels that predictions can take. A lone output is the score of the second of two.
response_classes <- function(fit) {
  classes <- attr(fit, "classes")
  response <- fit$response
  if (is.null(classes) && !is.null(response) && all(response == 0 | response == 1)) {
    binary <- if (is.logical(response)) c("FALSE", "TRUE") else c("0", "1")
    levels <- if (ncol(response) == 1L) binary else fit$model.list$response
    classes <- list(levels = levels, ordered = FALSE)
  }
  classes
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
class_probabilities <- function(fit, outputs) {
  scores <- class_scores(fit, outputs, absent = -Inf)
  shares <- pmax(scores, 0)
  empty <- which(rowSums(shares) == 0)
  shares[cbind(empty, max.col(scores[empty, , drop = FALSE], "first"))] <- 1
  shares / rowSums(shares)
}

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

# Only a fit that version 0.1.0 saved has to look at its response.
has_binary_targets <- function(fit) {
  attr(fit, "training")$binary %||% attr(fit, "binary") %||%
    (!is.null(fit$response) && all(fit$response == 0 | fit$response == 1))
}

has_overlapping_labels <- function(fit) {
  is.null(attr(fit, "classes")) && ncol(fit$response) > 1L && any(rowSums(fit$response) != 1)
}

# The number of each output's level, and the outputs in the order of the levels.
by_level <- function(fit, outputs, levels) {
  if (ncol(outputs) == 1L) {
    return(list(levels = 1:2, outputs = outputs))
  }
  numbers <- match(fit$model.list$response, levels)
  if (is.unsorted(numbers)) outputs <- outputs[, order(numbers), drop = FALSE]
  list(levels = sort(numbers), outputs = outputs)
}

predicted_classes <- function(fit, outputs) {
  classes <- response_classes(fit)
  scores <- by_level(fit, outputs, classes$levels)
  structure(
    scores$levels[.Call(c_best_classes, scores$outputs)],
    levels = classes$levels, class = c(if (classes$ordered) "ordered", "factor")
  )
}

# A column for each level, with 0 for those that training never saw.
level_shares <- function(fit, outputs) {
  levels <- response_classes(fit)$levels
  scores <- by_level(fit, outputs, levels)
  known <- .Call(c_class_shares, scores$outputs)
  shares <- matrix(0 * known[, 1L], nrow(outputs), length(levels))
  shares[, scores$levels] <- known
  dimnames(shares) <- list(rownames(outputs), levels)
  shares
}

# A column for each output, as scripts written for neuralnet expect.
class_probabilities <- function(fit, outputs) {
  labels <- fit$model.list$response
  if (isTRUE(attr(fit, "training")$multilabel)) {
    return(`colnames<-`(pmin(pmax(outputs, 0), 1), labels))
  }
  shares <- level_shares(fit, outputs)
  shares[, if (length(labels) == 1L) 2L else match(labels, colnames(shares)), drop = FALSE]
}

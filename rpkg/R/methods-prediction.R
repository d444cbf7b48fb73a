# neuralnet averages rows that share their covariates wrongly, so it is given one row of each group,
# with the right means, and only lays out the tables.
prediction <- function(x, list.glm = NULL) {
  if (!is.list(x) || is.null(x[["model.list"]])) {
    refuse(paste(
      "This prediction() is neuralnetc's, and takes a fitted network.",
      "For scores and labels, call ROCR::prediction()."
    ))
  }
  x <- current_fit(x)
  response <- training_data(x)$response
  leaders <- first_equal_rows(x$covariate)
  means <- as_doubles(response)
  weights <- attr(x, "training")$case_weights %||% rep(1, nrow(means))
  for (rows in split(seq_along(leaders), leaders)) {
    if (length(rows) == 1L || !any(weights[rows] > 0)) next
    shares <- weights[rows] / mean(weights[rows])
    means[rows, ] <- rep(colMeans(response[rows, , drop = FALSE] * shares), each = length(rows))
  }
  kept <- unique(leaders)
  distinct <- x
  distinct$covariate <- x$covariate[kept, , drop = FALSE]
  distinct$response <- means[kept, , drop = FALSE]
  distinct$net.result <- lapply(x$net.result, function(outputs) outputs[kept, , drop = FALSE])
  fits <- lapply(list.glm, function(glm) list(fitted.values = glm$fitted.values[kept]))
  # neuralnet parses the models' names as code, so they are put back afterwards.
  if (length(fits)) names(fits) <- seq_along(fits)
  tables <- suppressMessages(neuralnet::prediction(distinct, if (length(fits)) fits))
  if (length(fits)) {
    names(tables)[length(tables) - rev(seq_along(fits)) + 1L] <- paste0("glm.", names(list.glm))
  }
  error <- sum(weights * x$err.fct(means, response), na.rm = attr(x$err.fct, "type") == "ce")
  message("Data Error:\t", error, ";")
  tables
}

# For each row, the number of the first row that equals it.
first_equal_rows <- function(matrix) {
  leaders <- integer(nrow(matrix))
  for (j in seq_len(ncol(matrix))) {
    keys <- leaders + as.double(nrow(matrix)) * match(matrix[, j], matrix[, j])
    leaders <- match(keys, keys)
  }
  leaders
}

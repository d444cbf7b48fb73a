# Sandwich confidence intervals for the weights, and the network information criterion.

confidence.interval <- function(x, alpha = 0.05) {
  check_fit(x, "x")
  rep_index(training_data(x), 1)
  if (check_number(alpha, "alpha") <= 0 || alpha >= 1) refuse("'alpha' must be between 0 and 1.")
  fixed <- fixed_positions(x)
  results <- lapply(seq_along(x$weights), function(i) {
    one <- x
    one$weights <- list(lapply(x$weights[[i]], function(layer) replace(layer, is.na(layer), 0)))
    one$result.matrix <- x$result.matrix[, i, drop = FALSE]
    one["exclude"] <- list(if (length(fixed)) fixed)
    right <- sandwich_intervals(one, alpha)
    neuralnet_intervals(one, alpha, right) %||% right
  })
  failed <- which(vapply(results, function(result) is.null(result$lower.ci), NA))
  if (length(failed)) {
    warn(paste(
      "%d of %d repetition(s) could not calculate confidence intervals for the weights, and are",
      "left out: %s. The network may have more neurons than the data can identify."
    ), length(failed), length(results), toString(failed))
  }
  fields <- c(lower.ci = "lower.ci", upper.ci = "upper.ci", nic = "nic")
  lapply(fields, function(field) do.call(c, lapply(results, `[[`, field)))
}

fixed_positions <- function(fit) {
  exclude <- fit$exclude
  if (!is.matrix(exclude)) {
    return(sort(unique(exclude)))
  }
  layers <- fit$weights[[1L]]
  layer <- exclude[, 1L]
  heights <- vapply(layers, nrow, 0L)[layer]
  offsets <- cumsum(c(0L, lengths(layers)))[layer]
  sort(unique(offsets + (exclude[, 3L] - 1) * heights + exclude[, 2L]))
}

# neuralnet's own result, for its bytes, or NULL where that fails or is wrong. With a hidden layer
# it misplaces a term of the Hessian, which shrinks with the threshold only if there is one output.
# Its pseudo-inverse can also drop whole directions, which shows in the widths.
neuralnet_intervals <- function(fit, alpha, right) {
  is_sound <- is.null(attr(fit, "output.act.fct")) &&
    (length(fit$weights[[1L]]) == 1L || ncol(fit$response) == 1L)
  if (!is_sound || is.null(right$lower.ci)) {
    return(NULL)
  }
  theirs <- tryCatch(quietly(neuralnet::confidence.interval(fit, alpha)), error = function(e) NULL)
  widths <- function(intervals) unlist(intervals$upper.ci) - unlist(intervals$lower.ci)
  ratios <- widths(theirs) / widths(right)
  if (length(ratios) && all(abs(ratios - 1) < 0.1, na.rm = TRUE)) theirs
}

sandwich_intervals <- function(fit, alpha) {
  layers <- fit$weights[[1L]]
  weights <- unlist(layers)
  free <- setdiff(seq_along(weights), fit$exclude)
  layout <- list(sizes = c(ncol(fit$covariate), vapply(layers, ncol, 0L)))
  backpropagate <- backpropagation(fit)
  gradient <- function(point) backpropagate(weight_matrices(point, layout))
  at_fit <- gradient(weights)
  # Each weight is measured in units that move its pre-activation by at most 1.
  units <- 1 / pmax(at_fit$input_sizes[free], .Machine$double.eps)
  hessian <- vapply(seq_along(free), FUN.VALUE = units, function(i) {
    step <- replace(0 * weights, free[i], 1e-5 * units[i])
    change <- colSums(gradient(weights + step)$rows - gradient(weights - step)$rows)
    change[free] * units / 2e-5
  })
  hessian <- (as.matrix(hessian) + t(hessian)) / 2
  if (!all(is.finite(hessian)) || rcond(hessian) < 1e-10) {
    return(list(nic = NA))
  }
  inverse <- solve(hessian)
  spread <- crossprod(at_fit$rows[, free, drop = FALSE]) * tcrossprod(units)
  margin <- NA * weights
  margin[free] <- stats::qnorm(1 - alpha / 2) * units * sqrt(diag(inverse %*% spread %*% inverse))
  list(
    lower.ci = list(weight_matrices(weights - margin, layout)),
    upper.ci = list(weight_matrices(weights + margin, layout)),
    nic = fit$result.matrix["error", 1L] + sum(spread * inverse)
  )
}

# Gives a function from weight matrices to each row's gradient, which the core only ever sums, and
# to the largest input that each weight multiplies.
backpropagation <- function(fit) {
  depth <- length(fit$weights[[1L]])
  functions <- c(rep(list(fit$act.fct), depth - 1L), output_function(fit))
  slopes <- lapply(functions, derivative, "act.fct")
  loss_slope <- derivative(fit$err.fct, "err.fct")
  function(layers) {
    inputs <- sums <- rows <- vector("list", depth)
    values <- fit$covariate
    for (i in seq_len(depth)) {
      inputs[[i]] <- cbind(1, values)
      sums[[i]] <- inputs[[i]] %*% layers[[i]]
      values <- functions[[i]](sums[[i]])
    }
    delta <- array(loss_slope(values, fit$response), dim(values))
    for (i in rev(seq_len(depth))) {
      delta <- delta * slopes[[i]](sums[[i]])
      delta[is.nan(delta)] <- 0 # a saturated unit, whose slope came out as 0/0
      rows[[i]] <- inputs[[i]][, row(layers[[i]]), drop = FALSE] * delta[, col(layers[[i]])]
      delta <- tcrossprod(delta, layers[[i]][-1L, , drop = FALSE])
    }
    sizes <- Map(function(input, layer) apply(abs(input), 2L, max)[row(layer)], inputs, layers)
    list(rows = do.call(cbind, rows), input_sizes = unlist(sizes, use.names = FALSE))
  }
}

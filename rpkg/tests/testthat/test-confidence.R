margins <- function(fit) {
  intervals <- confidence.interval(fit)
  (unlist(intervals$upper.ci) - unlist(intervals$lower.ci)) / 2
}

# The sandwich estimate by differences of the error alone.
numerical_margins <- function(fit, free) {
  weights <- unlist(fit$weights)
  errors <- function(values) {
    fit$weights <- utils::relist(replace(weights, free, values), fit$weights)
    rowSums(fit$err.fct(predict(fit), fit$response))
  }
  scores <- sapply(seq_along(free), function(i) {
    step <- 1e-5 * (seq_along(free) == i)
    (errors(weights[free] + step) - errors(weights[free] - step)) / 2e-5
  })
  inverse <- solve(stats::optimHess(weights[free], function(values) sum(errors(values))))
  qnorm(0.975) * sqrt(diag(inverse %*% crossprod(scores) %*% inverse))
}

noisy <- withr::with_seed(3, {
  a <- rnorm(400, sd = 2)
  unit <- plogis(2 * a)
  data.frame(
    a, b = rnorm(400), u = runif(400) < plogis(4 * unit - 2), v = runif(400) < 0.7 - unit / 2
  )
})

test_that("a linear fit has least squares' robust intervals", {
  design <- cbind(1, toy$a, toy$b)
  bread <- solve(crossprod(design))
  meat <- crossprod(design * residuals(lm(y ~ a + b, toy)))
  fit <- ours(y ~ a + b, toy, hidden = 0, threshold = 1e-7)
  expect_equal(margins(fit), qnorm(0.975) * sqrt(diag(bread %*% meat %*% bread)), tolerance = 1e-5)
})

test_that("intervals agree with numerical derivatives", {
  expect_numerical <- function(formula, free, ...) {
    fit <- ours(formula, noisy, threshold = 1e-4, ...)
    expect_equal(margins(fit)[free], numerical_margins(fit, free), tolerance = 0.01)
    expect_true(all(is.na(margins(fit)[-free])))
  }
  expect_numerical(u ~ a + b, 1:5)
  expect_numerical(u ~ a + b, 1:5, err.fct = "ce", linear.output = FALSE)
  expect_numerical(u + v ~ a + b, 1:7, err.fct = "ce", linear.output = FALSE)
  expect_numerical(
    u ~ a + b, c(1:2, 4:5), err.fct = "ce", linear.output = FALSE, exclude = cbind(1, 3, 1)
  )
  expect_numerical(
    u ~ a, c(1:2, 5:6), hidden = c(1, 1), act.fct = "tanh", exclude = 4:3, constant.weights = 1
  )
})

test_that("neuralnet's intervals are kept where they are right", {
  for (hidden in 0:1) {
    fit <- ours(u ~ a + b, noisy, hidden = hidden, rep = 2, err.fct = "ce", linear.output = FALSE)
    expect_bytes(confidence.interval(fit, 0.1), neuralnet::confidence.interval(fit, 0.1))
  }
})

test_that("a predictor's scale changes only its own interval", {
  logit <- function(data, ...) {
    ours(u ~ a + b, data, hidden = 0, err.fct = "ce", linear.output = FALSE, ...)
  }
  fit <- logit(noisy)
  scales <- c(1, 1e5, 1)
  stretched <- logit(
    transform(noisy, a = a * 1e5),
    startweights = unlist(fit$weights) / scales, threshold = 1e10
  )
  expect_equal(margins(stretched) * scales, margins(fit), tolerance = 1e-6)
})

test_that("weights that the data cannot identify get no interval", {
  fit <- ours(y ~ a + I(2 * a), toy, hidden = 0)
  expect_warning(intervals <- confidence.interval(fit), "1 of 1 repetition")
  expect_null(intervals$lower.ci)
  expect_error(confidence.interval(fit, alpha = 1), "'alpha'")
})

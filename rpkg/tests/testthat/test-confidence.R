noisy <- withr::with_seed(3, {
  a <- rnorm(400, sd = 2)
  unit <- plogis(2 * a)
  data.frame(
    a, b = rnorm(400), u = runif(400) < plogis(4 * unit - 2), v = runif(400) < 0.7 - unit / 2,
    y = 3 * unit + rnorm(400, sd = 0.2 + unit), w = rep(0:3, 100),
    kind = cut(a + rnorm(400, sd = 2), c(-Inf, -1, 1, Inf), c("low", "mid", "high"))
  )
})
design <- cbind(1, noisy$a, noisy$b)

by_hand <- function(hessian, scores) {
  unname(solve(hessian) %*% crossprod(scores) %*% solve(hessian))
}

# The sandwich estimate by differences of the error alone.
numerical_vcov <- function(fit, loss = fit$err.fct, penalty = 0) {
  weights <- unname(coef(fit))
  free <- which(!tidy(fit)$fixed)
  errors <- function(values) {
    fit$weights <- utils::relist(replace(weights, free, values), fit$weights)
    rowSums(loss(predict(fit), fit$response))
  }
  scores <- sapply(seq_along(free), function(i) {
    step <- 1e-5 * (seq_along(free) == i)
    (errors(weights[free] + step) - errors(weights[free] - step)) / 2e-5
  })
  hessian <- stats::optimHess(
    weights[free], function(values) sum(errors(values), penalty * values^2 / 2),
    control = list(ndeps = rep(1e-4, length(free)))
  )
  by_hand(hessian, scores)
}

expect_vcov <- function(fit, expected, tolerance = 1e-6) {
  expect_equal(unname(vcov(fit, complete = FALSE)), expected, tolerance = tolerance)
}

test_that("with no hidden layer, the covariance is lm's and glm's robust one", {
  fit <- ours(y ~ a + b, noisy, hidden = 0, threshold = 1e-7)
  expect_vcov(fit, by_hand(crossprod(design), design * residuals(lm(y ~ a + b, noisy))))
  fit <- ours(u ~ a + b, noisy, hidden = 0, threshold = 1e-7, err.fct = "ce", linear.output = FALSE)
  p <- fitted(glm(u ~ a + b, binomial, noisy))
  expect_vcov(fit, by_hand(crossprod(design * sqrt(p * (1 - p))), design * (noisy$u - p)))
})

test_that("the covariance agrees with numerical derivatives", {
  expect_numerical <- function(formula, ...) {
    fit <- ours(formula, noisy, threshold = 0.05, ...)
    expect_vcov(fit, numerical_vcov(fit), 1e-3)
  }
  expect_numerical(u ~ a + b)
  expect_numerical(u + v ~ a + b, err.fct = "ce", linear.output = FALSE)
  expect_numerical(u ~ a + b, err.fct = "ce", linear.output = FALSE, exclude = cbind(1, 3, 1))
  expect_numerical(u ~ a, hidden = c(1, 1), act.fct = "tanh", exclude = 4:3, constant.weights = 1)
  expect_numerical(y ~ a + b, act.fct = "softplus", exclude = 5, constant.weights = 1)
  expect_numerical(y ~ a + b, act.fct = "relu", exclude = c(1, 5), constant.weights = c(0.5, 1))
  expect_numerical(
    y ~ a + b, act.fct = function(x) x / sqrt(1 + x^2), err.fct = function(x, y) log(cosh(x - y))
  )
})

test_that("so does that of a deep network, with more weights than a panel of the inverse", {
  fit <- untrained(u + v ~ a + b, noisy, hidden = c(4, 4), act.fct = "tanh", decay = 2)
  expect_vcov(fit, numerical_vcov(fit, penalty = 2 * (tidy(fit)$from != "Intercept")), 1e-3)
})

test_that("many rows, which go a block at a time, give the same", {
  fit <- ours(y ~ a + b, noisy)
  copies <- untrained(y ~ a + b, noisy[rep(1:400, 50), ], startweights = coef(fit))
  expect_equal(50 * vcov(copies), vcov(fit))
})

test_that("a row on relu's kink adds no curvature", {
  at <- function(bias) {
    vcov(untrained(
      y ~ a, noisy, act.fct = "relu", exclude = 4, constant.weights = 1,
      startweights = c(bias - noisy$a[1], 1, 0.5)
    ))
  }
  expect_equal(at(2e-6), at(1e-4), tolerance = 1e-3)
})

test_that("case weights, held-out rows, decay and scale take their part", {
  linear <- function(...) ours(y ~ a + b, hidden = 0, threshold = 1e-7, ...)
  misses <- noisy$y - fitted(lm(y ~ a + b, noisy, weights = w))
  expect_vcov(
    linear(noisy, weights = noisy$w),
    by_hand(crossprod(design * sqrt(noisy$w)), design * noisy$w * misses)
  )
  stopped <- linear(noisy, validation = 1:100)
  expect_equal(
    vcov(stopped), vcov(untrained(y ~ a + b, noisy[-(1:100), ], 0, startweights = coef(stopped)))
  )
  ridge <- linear(noisy, decay = 50)
  expect_vcov(ridge, by_hand(crossprod(design) + diag(c(0, 50, 50)), design * c(residuals(ridge))))
  raw <- transform(noisy, a = 2000 + 10 * a, y = 1e6 + 1e4 * y)
  scaled <- ours(y ~ a + b, raw, scale = TRUE, threshold = 1e-7)
  plain <- untrained(y ~ a + b, raw, startweights = coef(scaled))
  expect_equal(confidence.interval(scaled), confidence.interval(plain), tolerance = 1e-4)
  ridge <- linear(raw, decay = 50, scale = TRUE)
  inputs <- ridge$covariate
  penalty <- 50 * diag(c(0, apply(inputs, 2, var)))
  inputs <- cbind(1, inputs)
  expect_vcov(ridge, by_hand(crossprod(inputs) + penalty, inputs * c(residuals(ridge))), 1e-3)
})

test_that("softmax gives the covariance of the contrasts between classes", {
  softmax <- function(...) {
    ours(kind ~ a + b, noisy, hidden = 0, threshold = 1e-7, output.act.fct = "softmax", ...)
  }
  baseline <- softmax(exclude = 1:3)
  expect_vcov(baseline, numerical_vcov(baseline, function(x, y) -y * log(x)), 1e-4)
  contrasts <- cbind(rbind(-diag(3), -diag(3)), diag(6))
  expect_vcov(baseline, unname(contrasts %*% vcov(softmax()) %*% t(contrasts)), 1e-5)
  expect_equal(confidence.interval(softmax())$nic, confidence.interval(baseline)$nic)
})

test_that("neuralnet's layout is kept, and its values where they are right", {
  fit <- theirs(u ~ a + b, noisy, hidden = 0, rep = 2, err.fct = "ce", linear.output = FALSE)
  expect_equal(confidence.interval(fit, 0.1), neuralnet::confidence.interval(fit, 0.1))
})

test_that("with a hidden layer the widths are right, even where neuralnet's are nearly so", {
  fit <- ours(u ~ a + b, noisy, threshold = 0.1, err.fct = "ce", linear.output = FALSE)
  margins <- function(intervals) unname(unlist(intervals$upper.ci) - coef(fit))
  right <- qnorm(0.975) * sqrt(diag(numerical_vcov(fit)))
  expect_equal(margins(confidence.interval(fit)), right, tolerance = 1e-4)
  expect_gt(max(abs(margins(neuralnet::confidence.interval(fit)) / right - 1)), 1e-3)
})

test_that("confint, tidy and confidence.interval agree, and follow edited weights", {
  fit <- ours(y ~ a + b, noisy, exclude = 3)
  fit$weights[[1]][[1]][2] <- 1.5
  expect_vcov(fit, numerical_vcov(fit), 1e-4)
  limits <- confint(fit, level = 0.9)
  expect_identical(dimnames(limits), list(names(coef(fit)), c("5 %", "95 %")))
  expect_equal(mean(limits[2, ]), 1.5)
  expect_equal(unname(limits[, 1]), unlist(confidence.interval(fit, 0.1)$lower.ci))
  expect_equal(unname(limits[, 2]), tidy(fit, conf.int = TRUE, conf.level = 0.9)$conf.high)
  expect_identical(unname(is.na(limits[, 1])), 1:5 == 3)
  expect_identical(unname(diag(vcov(fit)) == 0), 1:5 == 3)
  expect_identical(confint(fit, "a.to.1layhid1", 0.9), limits[2, , drop = FALSE])
  expect_error(confint(fit, "a"), "'parm'")
  expect_error(confint(fit, level = 95), "'level'")
  expect_error(confidence.interval(fit, alpha = 1), "'alpha'")
})

test_that("the data's units change only their own intervals", {
  fit <- ours(y ~ a + b, noisy)
  scales <- c(1, 1e-5, 1, 1e9, 1e9)
  stretched <- ours(
    y ~ a + b, transform(noisy, a = a * 1e5, y = y * 1e9),
    startweights = coef(fit) * scales, threshold = 1e30
  )
  expect_equal(confint(stretched) / scales, confint(fit), tolerance = 1e-6)
})

test_that("weights that the data cannot identify get no interval, until they have a decay", {
  fit <- ours(y ~ a + I(2 * a), toy, hidden = 0)
  expect_warning(intervals <- confidence.interval(fit), "1 of 1 repetition")
  expect_identical(intervals, list(lower.ci = NULL, upper.ci = NULL, nic = c(error = NA_real_)))
  expect_error(vcov(fit), "do not identify")
  expect_error(confint(ours(y ~ a, noisy, act.fct = "relu", threshold = 1)), "do not identify")
  expect_false(anyNA(confint(ours(y ~ a + I(2 * a), toy, hidden = 0, decay = 0.1))))
})

test_that("too many weights are refused at once, and long work can be interrupted", {
  expect_error(vcov(untrained(y ~ a, toy, hidden = c(500, 500))), "at most 5000")
  fit <- untrained(y ~ a, noisy[rep(1:400, 10), ], hidden = c(65, 65))
  withr::defer(setTimeLimit())
  expect_error({
    setTimeLimit(elapsed = 0.3, transient = TRUE)
    vcov(fit)
  }, "time limit")
})

test_that("a sound fit warns of nothing", {
  expect_silent(ours(y ~ a + b, toy, hidden = 2, rep = 2))
  expect_silent(ours(Species ~ ., iris, hidden = 3, linear.output = FALSE))
})

test_that("doubtful fits keep neuralnet's bytes, and say what to do", {
  expect_advice <- function(pattern, ...) {
    expect_match(capture_warnings(fit <- ours(...)), pattern, all = FALSE)
    expect_same_fit(fit, theirs(...))
  }
  expect_advice("saturated.*Scale", mpg ~ disp + hp, mtcars, hidden = 3)
  expect_advice("outside the range", a ~ b, toy, linear.output = FALSE)
  expect_advice("covers 1 of 2", y ~ a, toy, startweights = 1:4 / 4, rep = 2)
  expect_advice("without 'exclude'", y ~ a, toy, constant.weights = 1)
})

test_that("with no convergence, the object and the warning are neuralnet's", {
  expect_identical(
    capture_warnings(fit <- ours(y ~ a, toy, stepmax = 3, rep = 2)),
    capture_warnings(original <- theirs(y ~ a, toy, stepmax = 3, rep = 2))
  )
  expect_identical(names(fit), names(original))
  expect_error(predict(fit, toy), "No repetition converged")
})

test_that("a stalled run says so", {
  line <- data.frame(x = c(-1, 1), y = c(-1, 1))
  expect_warning(
    neuralnet(
      y ~ x, line, hidden = 0, algorithm = "sag", startweights = c(0.8, 1.8), stepmax = 1e4
    ),
    "did not converge in 1 of 1.*stalled.*arcprop"
  )
})

test_that("a bracketed minimum is explained", {
  expect_warning(
    fit <- ours(
      y ~ a, toy, algorithm = "arcprop", threshold = 1e-9, learningrate.limit = c(0.01, 1)
    ),
    "bracketed a minimum"
  )
  expect_identical(runs(fit)$outcome, "bracketed")
})

test_that("divergence is an outcome, with its step", {
  warnings <- capture_warnings(
    fit <- ours(y ~ a, toy, hidden = 0, algorithm = "backprop", learningrate = 9)
  )
  expect_identical(runs(fit)$outcome, "non-finite")
  expect_match(warnings, paste("non-finite at step", runs(fit)$steps))
})

test_that("cross-entropy outside (0, 1) never counts as converged", {
  expect_warning(
    fit <- untrained(hit ~ a, toy, hidden = 0, err.fct = "ce", startweights = c(3, 1)),
    "non-finite"
  )
  expect_null(fit$weights)
})

test_that("lifesign copes with any error", {
  table <- data.frame(x = 0, y = sqrt(2 * 100000.12345))
  messages <- capture_messages(
    untrained(y ~ x, table, hidden = 0, startweights = c(0, 0), lifesign = "full")
  )
  expect_match(messages, "error: 100000.12345", all = FALSE)
})

births <- withr::with_seed(1, data.frame(lwt = rnorm(189, 130, 30), bwt = rnorm(189, 2900, 700)))
births$bwt <- births$bwt + 10 * (births$lwt - 130)

explained <- function(fit) {
  1 - sum(residuals(fit)^2) / sum(scale(fit$response, scale = FALSE)^2)
}

# The number that a warning's advice ends in.
advised <- function(warning) as.double(sub(".* ([0-9.e-]+)\\.$", "\\1", warning))

test_that("a sound fit warns of nothing", {
  expect_silent(ours(y ~ a + b, toy, hidden = 2, rep = 2))
  expect_silent(ours(Species ~ ., iris, hidden = 3, linear.output = FALSE))
})

test_that("doubtful fits keep neuralnet's bytes, and say what to do", {
  expect_advice <- function(pattern, ...) {
    expect_match(capture_warnings(fit <- ours(...)), pattern, all = FALSE)
    expect_same_fit(fit, theirs(...))
  }
  expect_advice("saturated.*scale = TRUE", mpg ~ disp + hp, mtcars, hidden = 3)
  expect_advice("outside the range", a ~ b, toy, linear.output = FALSE)
  expect_advice("covers 1 of 2", y ~ a, toy, startweights = 1:4 / 4, rep = 2)
  expect_advice("without 'exclude'", y ~ a, toy, constant.weights = 1)
})

test_that("with no convergence, the object and the warning's opening are neuralnet's", {
  warning <- capture_warnings(fit <- ours(y ~ a, toy, stepmax = 3, rep = 2))
  opening <- capture_warnings(original <- theirs(y ~ a, toy, stepmax = 3, rep = 2))
  expect_true(startsWith(warning, opening))
  expect_identical(names(fit), names(original))
  expect_error(predict(fit, toy), "No repetition converged")
})

test_that("the advice on unscaled data names the culprit, and works", {
  expect_warning(ours(bwt ~ scale(lwt), births), "response is not scaled. Add scale = TRUE")
  fit <- expect_silent(ours(bwt ~ scale(lwt), births, scale = TRUE))
  expect_gte(explained(fit), 0.9 * summary(lm(bwt ~ lwt, births))$r.squared)

  expect_warning(ours(mpg ~ ., mtcars, 3, seed = 2), "predictors are not scaled. Add scale = TRUE")
  expect_gt(explained(expect_silent(ours(mpg ~ ., mtcars, 3, seed = 2, scale = TRUE))), 0.9)
})

test_that("the advice on running out of steps works", {
  expect_warning(fit <- ours(y ~ a + b, toy, hidden = 2, stepmax = 50), "still falling.*resume")
  expect_true(runs(expect_silent(resume(fit, 1e5)))$converged)
  expect_silent(ours(y ~ a + b, toy, 2, stepmax = 50, algorithm = "lbfgs", decay = 0.1))

  flat <- function(...) ours(y ~ a + b, toy, stepmax = 5000, ...)
  warning <- capture_warnings(flat(threshold = 1e-14))
  expect_match(warning, "nearly flat")
  expect_silent(flat(threshold = advised(warning)))
})

test_that("the advice on a rate that is too high works", {
  descend <- function(rate, ...) ours(y ~ a, toy, algorithm = "backprop", learningrate = rate, ...)
  warning <- capture_warnings(fit <- descend(0.1, hidden = 0))
  expect_identical(runs(fit)$outcome, "non-finite")
  expect_match(warning, paste0("at step ", runs(fit)$steps, ". Lower 'learningrate'"))
  expect_silent(descend(0.01, hidden = 0))
})

test_that("the advice on a stalled run works", {
  line <- function(algorithm) {
    table <- data.frame(x = c(-1, 1), y = c(-1, 1))
    neuralnet(y ~ x, table, 0, algorithm = algorithm, startweights = c(0.8, 1.8), stepmax = 1e4)
  }
  expect_warning(fit <- line("sag"), "did not converge in 1 of 1.*stalled.*arcprop")
  expect_true(runs(fit, details = TRUE)$stalled)
  expect_silent(line("arcprop"))
})

test_that("the advice on a bracketed minimum works", {
  coarse <- function(threshold) {
    ours(y ~ a, toy, algorithm = "arcprop", threshold = threshold, learningrate.limit = c(0.01, 1))
  }
  warning <- capture_warnings(fit <- coarse(1e-9))
  expect_identical(runs(fit)$outcome, "bracketed")
  expect_match(warning, "bracketed a minimum")
  expect_true(runs(coarse(advised(warning)))$converged)
})

test_that("the advice on the outputs' range works", {
  expect_warning(
    fit <- untrained(hit ~ a, toy, hidden = 0, err.fct = "ce", startweights = c(3, 1)),
    "non-finite.*output.act.fct = \"logistic\""
  )
  expect_null(fit$weights)
  expect_silent(ours(hit ~ a, toy, hidden = 0, err.fct = "ce", output.act.fct = "logistic"))
  expect_warning(ours(a ~ b, toy, linear.output = FALSE), "linear.output = TRUE")
  expect_silent(ours(a ~ b, toy, linear.output = TRUE))
})

test_that("lifesign copes with any error", {
  table <- data.frame(x = 0, y = sqrt(2 * 100000.12345))
  messages <- capture_messages(
    untrained(y ~ x, table, hidden = 0, startweights = c(0, 0), lifesign = "full")
  )
  expect_match(messages, "error: 100000.12345", all = FALSE)
})

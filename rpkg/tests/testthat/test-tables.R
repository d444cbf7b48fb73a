exact <- function(...) ours(..., hidden = 0, threshold = 1e-7)

expect_likelihood <- function(fit, peer) {
  expect_equal(c(logLik(fit), AIC(fit)), c(logLik(peer), AIC(peer)), tolerance = 1e-6)
  expect_equal(c(glance(fit)$AIC, glance(fit)$BIC), c(AIC(peer), BIC(peer)), tolerance = 1e-6)
  expect_equal(BIC(fit), BIC(peer), tolerance = 1e-6)
}

test_that("the likelihood and its criteria are lm's, glm's and multinom's", {
  expect_likelihood(exact(y ~ a + b, toy, likelihood = TRUE), lm(y ~ a + b, toy))
  expect_likelihood(exact(y ~ a + b, toy, exclude = 3), lm(y ~ a, toy))
  counted <- transform(toy, w = rep(0:3, 10))
  weighted <- neuralnet(y ~ a, counted, hidden = 0, threshold = 1e-7, weights = w)
  expect_likelihood(weighted, lm(y ~ a, counted, weights = w))
  expect_identical(nobs(weighted), 30L)
  expect_likelihood(
    exact(hit ~ a + b, toy, err.fct = "ce", linear.output = FALSE), glm(hit ~ a + b, binomial, toy)
  )
  expect_likelihood(
    exact(group ~ a + b, toy, output.act.fct = "softmax"),
    nnet::multinom(group ~ a + b, toy, trace = FALSE, reltol = 1e-12)
  )
  expect_equal(AIC(exact(y + z ~ a, toy)), AIC(lm(y ~ a, toy)) + AIC(lm(z ~ a, toy)))
  expect_identical(nobs(exact(y ~ a, toy, validation = 1:10)), 30L)
})

test_that("a custom error function is a likelihood only if the user says so", {
  poisson <- function(...) exact(hit ~ a, toy, err.fct = function(x, y) exp(x) - y * x, ...)
  expect_error(AIC(poisson()), "likelihood = TRUE")
  expect_identical(glance(poisson())$AIC, NA_real_)
  expect_likelihood(poisson(likelihood = TRUE), glm(hit ~ a, stats::poisson, toy))
})

test_that("the tables follow edited weights", {
  fit <- ours(y ~ a, toy, hidden = 0)
  fit$weights[[1]][[1]][] <- coef(lm(y ~ 1, toy)) * 1:0
  expect_equal(tidy(fit)$estimate, c(mean(toy$y), 0))
  expect_equal(c(fitted(fit)), rep(mean(toy$y), 40))
  expect_equal(augment(fit)$.resid, toy$y - mean(toy$y))
  expect_equal(glance(fit)$logLik, c(logLik(lm(y ~ 1, toy))))
})

test_that("na.exclude pads as it does in lm", {
  gaps <- transform(toy, a = replace(a, c(2, 7), NA))
  fit <- exact(y ~ a, gaps, na.action = na.exclude)
  peer <- lm(y ~ a, gaps, na.action = na.exclude)
  expect_equal(fitted(fit)[, 1], fitted(peer), tolerance = 1e-6)
  expect_equal(residuals(fit)[, 1], residuals(peer), tolerance = 1e-6)
  expect_identical(nobs(fit), nobs(peer))
  expect_likelihood(fit, peer)
  expect_equal(augment(fit)$.resid, unname(peer$residuals), tolerance = 1e-6)
})

test_that("the tables of a mean of networks are the mean's", {
  fit <- ours(y ~ a + b, toy, hidden = 2, rep = 3)
  outputs <- c(predict(fit, toy, rep = "mean"))
  expect_identical(c(fitted(fit, "mean")), outputs)
  expect_identical(augment(fit, toy, "mean")$.fitted, outputs)
  expect_identical(coef(fit, "mean")[, "rep2"], coef(fit, 2))
  expect_identical(tidy(fit, "mean")$rep, rep(1:3, each = 9))
  spread <- sqrt(mean((toy$y - outputs)^2))
  expect_equal(glance(fit, "mean")$logLik, sum(dnorm(toy$y, outputs, spread, log = TRUE)))
  expect_identical(glance(fit, "mean")$AIC, NA_real_)
  expect_error(vcov(fit, rep = "mean"), "rep = 1")
})

test_that("no argument is ignored", {
  fit <- ours(y ~ a, toy)
  expect_identical(augment(fit, new_data = toy[1:2, ]), augment(fit, toy[1:2, ]))
  expect_error(augment(fit, toy, new_data = toy), "not both")
  expect_error(residuals(fit, type = "pearson"), "'type'")
  methods <- c(coef, fitted, residuals, tidy, glance, augment, vcov, confint, logLik, nobs)
  for (method in methods) expect_error(method(fit, se_fit = TRUE), "'se_fit'")
})

test_that("update() changes the formula and the arguments, in its caller's frame", {
  rows <- toy[c("y", "a", "b")]
  formula <- y ~ .
  units <- 2
  fit <- neuralnet(formula, rows, hidden = 3, threshold = 0.5)
  neuralnet <- neuralnet::neuralnet
  changed <- withr::with_seed(1, update(fit, . ~ . - a, hidden = units, threshold = NULL))
  expect_true(is_ours(changed))
  expect_identical(changed$weights, ours(y ~ b, rows, hidden = 2)$weights)
  expect_identical(update(fit, rep = units, evaluate = FALSE)$rep, quote(units))
  two <- neuralnetc::neuralnet(y + b ~ ., rows, threshold = 1)
  expect_identical(update(two, ~ . + I(a^2))$model.list$response, c("y", "b"))
  expect_false(is_ours(update(neuralnet(y ~ a, rows), hidden = units)))
})

test_that("a cross-validated fit's tables are its mean's, and it can be updated and drawn", {
  fit <- withr::with_seed(1, cv.neuralnet(y ~ a + b, toy, hidden = 1, rep = 2))
  expect_identical(c(fitted(fit)), c(predict(fit, toy)))
  expect_error(confint(fit), "rep = 1")
  expect_false(anyNA(confint(fit, rep = 2)))
  expect_false(is.null(update(fit, . ~ a)$cv))
  withr::local_pdf(NULL)
  expect_silent(plot(fit, rep = 1))
})

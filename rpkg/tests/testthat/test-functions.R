test_that("custom activations give neuralnet's bytes", {
  named <- `rownames<-`(toy, paste0("row", 1:40))
  customs <- list(
    function(x) log(1 + exp(x)), function(x) x, function(x) x / (1 + abs(x)), function(z) sin(z),
    function(x) ifelse(x > 0, x, 0.1 * x), function(x) 1 / (1 + exp(-x)), function(x) exp(-x^2),
    function(x) {
      e <- exp(-2 * x)
      2 / (1 + e) - 1
    }
  )
  for (custom in customs) {
    for (linear in c(TRUE, FALSE)) {
      if (!linear && identical(body(custom), quote(x))) next # which crashes neuralnet
      fits <- expect_parity(
        y ~ a + b, named,
        hidden = c(2, 2), act.fct = custom, linear.output = linear, threshold = 0.2
      )
      expect_bytes(compute(fits$ours, named), neuralnet::compute(fits$theirs, named))
    }
  }
})

test_that("an activation and its slope share their work, if that is safe", {
  x <- seq(-3, 3, by = 0.37)
  fused <- function(fun) {
    slope <- derivative(fun, "act.fct")
    both <- fuse(fun, slope)
    expect_bytes(both(x), list(fun(x), slope(x)))
    all.names(body(both))
  }
  expect_identical(sum(fused(function(z) log(1 + exp(z))) == "exp"), 1L)
  expect_identical(sum(fused(function(x) x * tanh(log1p(exp(x)))) == "exp"), 1L)
  expect_identical(sum(fused(function(x) (exp(x) - exp(-x)) / (exp(x) + exp(-x))) == "exp"), 2L)
  gain <- 2
  expect_true("fun" %in% fused(function(x) sin(gain * x)))
  exp <- function(x) 2^x
  expect_true("fun" %in% fused(function(x) exp(x)))
})

test_that("a closure is called once a layer, on whole matrices", {
  shapes <- list()
  spy <- function(x) {
    shapes[[length(shapes) + 1]] <<- dim(x)
    tanh(x)
  }
  attr(spy, "derivative") <- function(x) 1 - tanh(x)^2
  fit <- ours(y ~ a + b, toy, hidden = c(3, 2), act.fct = spy)
  expect_identical(unique(shapes), list(c(40L, 3L), c(40L, 2L)))
  expect_lte(length(shapes), 2 * (runs(fit)$steps + 6))
  expect_same_fit(fit, theirs(y ~ a + b, toy, hidden = c(3, 2), act.fct = "tanh"))
})

test_that("a primitive is left as it was", {
  fit <- ours(y ~ a, toy, act.fct = tanh)
  expect_null(attributes(tanh))
  expect_same_fit(fit, theirs(y ~ a, toy, act.fct = function(x) tanh(x)))
})

test_that("a custom error is differentiated by its first argument", {
  fit <- ours(y + z ~ a + b, toy, err.fct = function(output, target) (output - target)^2 / 2)
  expect_same_fit(fit, theirs(y + z ~ a + b, toy))
})

test_that("functions that Deriv lacks rules for are differentiated", {
  x <- c(-800, -1.5, 0.3, 2)
  slope <- function(fun) derivative(fun, "act.fct")(x)
  expect_equal(slope(function(x) pmax(0, x)), c(0, 0, 1, 1))
  expect_equal(slope(function(x) x * (x > 0)), c(0, 0, 1, 1))
  expect_equal(slope(function(x) pmin(pmax(x, -2), 1)), c(0, 1, 1, 0))
  expect_equal(slope(plogis), dlogis(x))
  expect_equal(slope(pnorm), dnorm(x))
  expect_equal(slope(function(x) plogis(2 * x, lower.tail = FALSE)), -2 * dlogis(2 * x))
  expect_equal(slope(function(x, gain = 2) gain * sin(x)), 2 * cos(x))
  expect_true(runs(ours(y ~ a + b, toy, hidden = 2, act.fct = function(x) pmax(0, x)))$converged)
  expect_error(
    neuralnet(y ~ a, toy, act.fct = function(x) pcauchy(x)), "attr\\(f, \"derivative\"\\)"
  )
})

test_that("a function that is not elementwise is refused", {
  scalar <- structure(function(x) max(0, x), derivative = function(x) 1)
  expect_error(neuralnet(y ~ a, toy, act.fct = scalar), "'act.fct'.*each element")
  mixing <- list(
    function(x) exp(x) / rowSums(exp(x)), function(x) exp(x) / sum(exp(x)),
    structure(function(x) scale(x), derivative = function(x) 1)
  )
  for (fun in mixing) {
    expect_error(ours(group ~ a, toy, output.act.fct = fun), "'output.act.fct'.*softmax")
  }
})

test_that("built-in activations agree with the functions that the fit carries", {
  for (name in c("relu", "softplus", "linear")) {
    fit <- ours(y ~ a + b, toy, hidden = 3, act.fct = name, output.act.fct = "logistic")
    weights <- fit$weights[[1]]
    expected <- plogis(
      cbind(1, fit$act.fct(cbind(1, toy$a, toy$b) %*% weights[[1]])) %*% weights[[2]]
    )
    expect_equal(predict(fit, toy), expected)
    expect_equal(fit$net.result[[1]], expected)
  }
})

test_that("each of the core's activations has an R function that computes the same", {
  sums <- cbind(toy$a, toy$b)
  for (name in .Call(c_core_names)$activations) {
    fit <- untrained(
      group ~ a + b, data.frame(toy[c("a", "b")], group = c("u", "v")),
      hidden = 0, startweights = c(0, 1, 0, 0, 0, 1), output.act.fct = name
    )
    expect_equal(unname(predict(fit)), activations[[name]](sums))
  }
})

test_that("a condition raised in a closure comes through as it is", {
  failure <- errorCondition("out of coffee", class = "my_failure")
  for (argument in c("act.fct", "output.act.fct", "err.fct")) {
    calls <- 0
    failing <- structure(function(x, y) x^2, derivative = function(x, y) {
      calls <<- calls + 1
      if (calls > 3) stop(failure)
      2 * x
    })
    arguments <- stats::setNames(list(y ~ a, toy, failing), c("formula", "data", argument))
    expect_identical(tryCatch(do.call(ours, arguments), error = identity), failure)
  }
  fit <- ours(y ~ a, toy)
  fit$act.fct <- function(x) stop(failure)
  expect_error(predict(fit, toy), class = "my_failure")
})

test_that("a closure may itself train a network", {
  nested <- structure(derivative = function(x) 1 - tanh(x)^2, function(x) {
    neuralnet(y ~ a, xor_data, hidden = 0, startweights = c(0, 0))
    tanh(x)
  })
  expect_same_fit(ours(y ~ a, toy, act.fct = nested), theirs(y ~ a, toy, act.fct = "tanh"))
})

test_that("a derivative that is not the function's slope gets a warning", {
  with_slope <- function(slope) {
    squash <- structure(function(x) tanh(x), derivative = slope)
    neuralnet(y ~ a, toy, 2, act.fct = squash, threshold = 1e9)
  }
  expect_warning(with_slope(function(x) 1 - x^2 / 2), "is not its slope")
  expect_silent(with_slope(function(x) 1 - tanh(x)^2))
})

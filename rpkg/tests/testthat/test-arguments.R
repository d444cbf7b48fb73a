test_that("bad values of every argument get an error that names it", {
  never <- list(NaN, NA, numeric(), "nonsense", list(list()), sum, -1)
  flags <- c(never[-7], list(NULL))
  bad <- list(
    formula = c(never, list(NULL, ~a)), data = c(never[-5], list(NULL, toy[0, ])),
    hidden = c(never, list(NULL, c(2, 0), Inf)), threshold = c(never, list(NULL, 1:2)),
    stepmax = c(never[-7], list(NULL)), rep = c(never, list(NULL, 0, Inf)),
    startweights = list(c(1, 2, NA, 4, 5), rep(Inf, 5), letters),
    learningrate.limit = c(never, list(c(1, NaN), c(max = 1, max = 2))),
    learningrate.factor = c(never, list(c(-1, 1), c("a", "b"))), lifesign = never,
    algorithm = c(never, list(NULL)), err.fct = never, act.fct = never[-6],
    output.act.fct = never[-6], linear.output = flags,
    exclude = c(never[-3], list(0, 6, 1:5, cbind(1, 1), cbind(3, 1, 1))),
    likelihood = flags, control = c(never, list(list(1))), threads = c(never, 0, 1.5),
    trace = never, future = flags, decay = c(never, list(NULL, Inf)), scale = flags,
    weights = never, validation = c(never, list(0, 1, 20, c(1, 41), 1:40, c(TRUE, FALSE)))
  )
  others <- c("constant.weights", "learningrate", "lifesign.step", "subset", "na.action", "...")
  expect_setequal(c(names(bad), others), names(formals(neuralnet)))
  for (name in names(bad)) {
    for (value in bad[[name]]) {
      arguments <- list(formula = y ~ a + b, data = toy)
      arguments[name] <- list(value)
      expect_error(do.call(neuralnet, arguments), sprintf("'%s'", name), info = deparse1(value))
    }
  }
  for (value in list(NaN, NA, "a", sum, Inf, 1:2)) {
    expect_error(neuralnet(y ~ a, toy, exclude = 1, constant.weights = value), "'constant.weights'")
  }
  for (value in c(never[-7], 0)) {
    expect_error(neuralnet(y ~ a, toy, lifesign = "full", lifesign.step = value), "'lifesign.step'")
  }
  expect_error(neuralnet(y ~ a, toy, hiden = 2, thread = 1), "Unknown .* 'hiden', 'thread'")
  for (value in c(never, list(NULL))) {
    expect_error(
      neuralnet(y ~ a, toy, algorithm = "backprop", learningrate = value), "'learningrate'"
    )
  }
  expect_error(neuralnet(y ~ a, toy, err.fct = "ce"), "binary response")
  expect_error(neuralnet(y ~ a, toy, linear.output = TRUE, output.act.fct = "tanh"), "contradicts")
})

test_that("a refusal draws no random numbers", {
  withr::local_seed(1)
  before <- .Random.seed
  expect_error(neuralnet(y ~ a, toy, control = list(nonsense = 1)), "nonsense")
  expect_error(neuralnet(y ~ a, toy, threads = 0), "threads")
  expect_identical(.Random.seed, before)
})

test_that("options are listed, passed on, and refused by name", {
  listed <- algorithms()
  some <- c("rprop+", "backprop", "arcprop", "grprop-eq3", "shocking")
  expect_identical(intersect(some, listed$algorithm), some)
  expect_identical(with(listed, default[algorithm == "grprop" & option == "delta"]), list(1e-6))
  expect_error(neuralnet(y ~ a, toy, control = list(delta = 1)), "delta")
  expect_error(neuralnet(y ~ a, toy, algorithm = "grprop", control = list(pivot = "x")), "pivot")
  expect_error(neuralnet(y ~ a, toy, algorithm = "jacobs", control = list(phi = -1)), "phi")
  expected <- ours(y ~ a + b, toy, hidden = 2, control = list(pass = "exact"))
  for (kernel in kernels()) {
    fit <- ours(y ~ a + b, toy, hidden = 2, control = list(pass = "check", kernel = kernel))
    expect_same_fit(fit, expected)
    expect_gt(runs(fit, details = TRUE)$checked_steps, 0)
  }
})

test_that("the names of limits and factors are honoured", {
  expected <- theirs(y ~ a, toy, learningrate.limit = c(1e-6, 1), learningrate.factor = c(0.4, 1.3))
  for (limit in list(list(max = 1, min = 1e-6), c(max = 1, 1e-6), c(low = 1e-6, high = 1))) {
    fit <- ours(
      y ~ a, toy, learningrate.limit = limit, learningrate.factor = c(plus = 1.3, minus = 0.4)
    )
    expect_same_fit(fit, expected)
  }
})

test_that("a fit's weights serve as start weights", {
  fit <- ours(y ~ a + b, toy, hidden = 2, rep = 2, exclude = 2)
  again <- function(...) neuralnet(y ~ a + b, toy, hidden = 2, exclude = 2, ...)$startweights
  expect_identical(again(startweights = fit$weights, rep = 2), fit$weights)
  expect_identical(again(startweights = fit$weights[[2]]), fit$weights[2])
  expect_identical(unlist(again(startweights = 1:9 / 10)), replace(1:9 / 10, 2, NA))
  expect_warning(again(startweights = 1:3), "'startweights'.*8")
})

test_that("fixed weights follow the order of 'exclude', and are not counted as free", {
  fit <- ours(
    y ~ a + b, toy,
    exclude = rbind(c(2, 1, 1), c(1, 1, 1)), constant.weights = c(0.7, 0.1), likelihood = TRUE
  )
  expect_identical(unlist(fit$weights)[c(4, 1)], c(0.7, 0.1))
  figures <- fit$result.matrix[, 1]
  expect_identical(figures[["aic"]], 2 * figures[["error"]] + 2 * 3)
  expect_identical(figures[["bic"]], 2 * figures[["error"]] + log(40) * 3)
})

test_that("'exclude' may be empty or repeat itself", {
  for (empty in list(integer(), matrix(0, 0, 3))) {
    expect_same_fit(ours(y ~ a, toy, exclude = empty), theirs(y ~ a, toy), "weights")
  }
  expect_same_fit(ours(y ~ a, toy, exclude = c(1, 1)), theirs(y ~ a, toy, exclude = 1), "weights")
})

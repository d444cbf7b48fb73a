# What neuralnet lacks, each against an independent reference.

toy$w <- rep_len(c(1, 3, 0, 2), 40)
exact <- function(...) ours(..., algorithm = "lbfgs", threshold = 1e-7)
expect_near <- function(actual, expected) {
  expect_equal(unname(c(actual)), unname(c(expected)), tolerance = 1e-5)
}

test_that("decay with no hidden layer is ridge regression, whose error leaves the penalty out", {
  x <- cbind(1, toy$a, toy$b)
  ridge <- solve(crossprod(x) + diag(c(0, 5, 5)), crossprod(x, toy$y))
  for (algorithm in c("lbfgs", "rprop+")) {
    fit <- ours(y ~ a + b, toy, hidden = 0, decay = 5, algorithm = algorithm, threshold = 1e-6)
    expect_near(coef(fit), ridge)
    expect_near(runs(fit)$error, sum((toy$y - x %*% ridge)^2) / 2)
  }
})

test_that("weights are lm()'s, and count as repeated rows", {
  expect_near(coef(exact(y ~ a + b, toy, 0, weights = w)), coef(lm(y ~ a + b, toy, weights = w)))
  few <- function(...) {
    ours(y ~ a + b, ..., hidden = 2, algorithm = "backprop", learningrate = 0.005, threshold = 0.05)
  }
  weighted <- few(toy, weights = w)
  expect_equal(weighted$result.matrix, few(toy[rep(1:40, toy$w), ])$result.matrix)
  w <- "not the column"
  power <- 1
  outside <- toy$w
  expect_same_fit(few(toy, weights = outside), weighted)
  expect_same_fit(neuralnet(y ~ a, toy, startweights = 1:4, weights = w^power, threshold = 1), {
    neuralnet(y ~ a, toy, startweights = 1:4, weights = outside, threshold = 1)
  })
})

test_that("prediction() counts weights as repeated rows", {
  means <- function(...) suppressMessages(prediction(untrained(y ~ group, ...)))$data
  expect_equal(means(toy, weights = w), means(toy[rep(1:40, toy$w), ]))
})

test_that("softmax with no hidden layer is multinomial regression", {
  reference <- nnet::multinom(group ~ a + b, toy, trace = FALSE, reltol = 1e-14)
  fit <- exact(group ~ a + b, toy, hidden = 0, output.act.fct = "softmax")
  shares <- predict(fit, toy, type = "prob")
  expect_near(shares, fitted(reference)[, colnames(shares)])
  expect_near(runs(fit)$error, deviance(reference) / 2)
  expect_near(sum(fit$err.fct(predict(fit), fit$response)), deviance(reference) / 2)
  expect_identical(predict(fit, toy, type = "class"), predict(reference, toy))
  expect_equal(sum(predict(fit, c(a = 1e300, b = 0))), 1)
  expect_near(output_function(fit)(cbind(1, toy$a, toy$b) %*% fit$weights[[1]][[1]]), predict(fit))
})

test_that("scale = TRUE is scaling by hand, folded into the weights", {
  raw <- data.frame(mtcars[c("mpg", "disp", "hp")], constant = 7)
  spread <- vapply(raw, function(x) sqrt(mean((x - mean(x))^2)), 0)
  standard <- as.data.frame(scale(raw, scale = replace(spread, 4, 1)))
  train <- function(...) exact(mpg ~ ., ..., hidden = 2, decay = 0.1)
  fit <- train(raw, scale = TRUE)
  expect_near(predict(fit, raw), predict(train(standard), standard) * spread[1] + mean(raw$mpg))
  expect_near(runs(fit)$error, sum(residuals(fit)^2) / 2)
  again <- ours(mpg ~ ., raw, 2, decay = 0.1, scale = TRUE, startweights = fit$weights)
  expect_identical(runs(again)$steps, 1)
})

test_that("validation keeps the weights of the trace's best step", {
  held <- seq_len(40) %% 4 == 0
  train <- function(...) {
    ours(z ~ a + b + y, toy, 8, 0, trace = "weights", control = list(patience = 20), ...)
  }
  fit <- expect_silent(train(validation = held))
  trace <- training_trace(fit)
  best <- which.min(trace$validation.error)
  expect_identical(runs(fit)[c("outcome", "steps", "best.step")], list2DF(list(
    outcome = "validation", steps = best + 20, best.step = as.double(best)
  )))
  expect_identical(unlist(trace[best, names(coef(fit))]), coef(fit))
  expect_near(runs(fit)$validation.error, sum(residuals(fit)[held]^2) / 2)
  expect_near(runs(fit)$error, sum(residuals(fit)[!held]^2) / 2)
  expect_same_fit(train(validation = which(held)), fit)
  expect_same_fit(train(validation = w == 2), fit)

  several <- train(validation = held, rep = 4)
  best <- which.min(runs(several)$validation.error)
  expect_identical(predict(several, rep = "best"), several$net.result[[best]])
})

test_that("a share of validation rows is stratified, and drawn after the starts", {
  fit <- ours(Species ~ ., iris, output.act.fct = "softmax", validation = 0.2)
  expect_identical(tabulate(iris$Species[attr(fit, "training")$held_out]), rep(10L, 3))
  expect_identical(fit$startweights, untrained(Species ~ ., iris)$startweights)
})

test_that("subset and na.action choose lm()'s rows, and other arguments follow them", {
  holes <- toy
  holes$a[3] <- holes$y[8] <- holes$w[10] <- NA
  fit <- exact(y ~ a + b, holes, 0, subset = b > -1, weights = w, na.action = na.exclude)
  reference <- lm(y ~ a + b, holes, subset = b > -1, weights = w, na.action = na.exclude)
  expect_near(coef(fit), coef(reference))
  expect_near(predict(fit), predict(reference))
  expect_identical(na.action(fit), na.action(reference))
  expect_output(print(fit), "deleted due to missingness")
  expect_error(ours(y ~ a, holes), "row 8")
  expect_same_fit(ours(y ~ a + b, toy, subset = hit), theirs(y ~ a + b, toy[toy$hit, ]), "weights")
  marked <- ours(y ~ a, holes, na.action = na.omit, validation = c(3, 4, 40))
  expect_identical(row.names(marked$data)[attr(marked, "training")$held_out], c("4", "40"))
})

test_that("they combine with each other, resume(), traces, threads, lifesign and future", {
  for (algorithm in c("rprop+", "lbfgs", "arcprop")) {
    train <- function(stepmax = 60, ...) {
      suppressWarnings(ours(
        group ~ a + b, toy,
        hidden = 3, rep = 3, output.act.fct = "softmax", algorithm = algorithm, decay = 0.01,
        weights = w, scale = TRUE, validation = 0.25, subset = -1, trace = "weights",
        stepmax = stepmax, control = list(at_stepmax = "stop", patience = 30), ...
      ))
    }
    whole <- train(threads = 1)
    paused <- unserialize(serialize(train(7), NULL))
    expect_identical(runs(paused)$outcome, rep("budget", 3))
    others <- list(
      train(threads = 2), train(future = TRUE), suppressMessages(train(lifesign = "full")),
      suppressWarnings(resume(paused, 60)), suppressWarnings(resume(paused, 60, future = TRUE)),
      withr::with_options(list(matprod = "internal"), train())
    )
    for (fit in others) {
      expect_same_fit(fit, whole)
      expect_bytes(training_trace(fit, 3), training_trace(whole, 3))
    }
    expect_bytes(predict(whole, toy[-1, ], rep = 2), whole$net.result[[2]])
  }
})

test_that("bad input gets a right result, or an error that names it", {
  expect_error(ours(y ~ a, toy, weights = -w), "weights.*negative.*row 1")
  expect_error(ours(y ~ a, toy, weights = 0 * w), "weights are all zero")
  expect_error(ours(y ~ a, toy, weights = group), "'weights' must be numeric")
  expect_error(ours(y ~ a, toy, weights = w * nowhere), "'weights'.*nowhere")
  expect_error(ours(hit ~ a, toy, output.act.fct = "softmax"), "softmax.*two outputs")
  expect_error(ours(y + z ~ a, toy, output.act.fct = "softmax"), "softmax.*sum to 1")
  expect_error(ours(group ~ a, toy, output.act.fct = "softmax", err.fct = "sse"), "'err.fct'")
  expect_error(ours(group ~ a, toy, act.fct = "softmax"), "'output.act.fct'")
  expect_error(ours(y ~ a, toy, control = list(patience = 5)), "'validation'")
  expect_error(ours(y ~ a, toy, algorithm = "lbfgs", learningrate = 1), "'learningrate'")
  expect_near(predict(exact(y ~ a, transform(toy, y = 5), scale = TRUE)), rep(5, 40))
  lone <- ours(Species ~ ., iris[1:101, ], output.act.fct = "softmax", validation = 0.5)
  expect_false(attr(lone, "training")$held_out[101])
})

test_that("weights and subset see the variables of the function that they are written in", {
  formula <- mpg ~ wt
  least <- 0
  table <- transform(mtcars, am = 1)
  passing_on <- function(...) neuralnet(formula, mtcars, threshold = 1e9, ...)
  direct <- function(least) neuralnet(formula, mtcars, threshold = 1e9, subset = cyl > least)
  indirect <- function(least) passing_on(subset = cyl > least)
  weighted <- function(table) passing_on(weights = table$am)
  expect_equal(nobs(direct(6)), 14)
  expect_equal(nobs(indirect(6)), 14)
  expect_equal(nobs(weighted(mtcars)), 13)
})

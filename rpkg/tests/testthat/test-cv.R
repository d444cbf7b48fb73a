tuned <- function(...) fit_with(cv.neuralnet, ...)
quick <- function(...) tuned(..., hidden = 3, decay = c(1, 0.1), rep = 2)

test_that("raw data give a good model, which predicts the mean of its repetitions", {
  rows <- seq(1, 150, by = 3)
  fit <- expect_silent(tuned(Species ~ ., iris[-rows, ]))
  expect_identical(class(fit), c("cv.neuralnet", "neuralnetc", "nn"))
  expect_gt(mean(predict(fit, iris[rows, ], type = "class") == iris$Species[rows]), 0.9)
  expect_gt(length(fit$weights), 1)
  mean <- Reduce(`+`, fit$net.result) / length(fit$net.result)
  expect_identical(predict(fit), mean)
  expect_identical(compute(fit, iris[-rows, ])$net.result, mean)
  expect_identical(unname(fitted(fit)), unname(mean))
  expect_identical(predict(fit, rep = 2), fit$net.result[[2]])
  expect_lt(fit$cv$table$loss[fit$cv$best], fit$cv$constant.loss / 3)
})

test_that("the head follows the response, and arguments override the recipe", {
  head_of <- function(...) summary(quick(...))$functions[c("output", "error")]
  expect_identical(head_of(y ~ a, toy), c(output = "linear", error = "sse"))
  expect_identical(head_of(b > 0 ~ b, toy), c(output = "logistic", error = "ce"))
  expect_identical(head_of(Species ~ ., iris), c(output = "softmax", error = "ce"))
  expect_identical(head_of(hit ~ a, toy, linear.output = FALSE), head_of(hit ~ a, toy))
  expect_identical(head_of(hit ~ a, toy, linear.output = TRUE), c(output = "linear", error = "sse"))
  fit <- quick(y ~ a, toy, algorithm = "rprop-", stepmax = 7, control = list(trace_rows = 5))
  expect_identical(runs(fit)$outcome, rep("budget", 2))
  resumed <- resume(fit, 50)
  expect_identical(resumed$cv, fit$cv)
  expect_gt(min(runs(resumed)$steps), 7)
})

test_that("the losses are those of the given folds", {
  toy$site <- rep(c("north", "south", "east", "west"), 10)
  fit <- tuned(y ~ a + b, toy, hidden = 0, decay = 0, folds = site, rep = 1, threshold = 1e-6)
  held_out_rmse <- function(formula) {
    missed <- lapply(split(toy, toy$site), function(fold) {
      fold$y - predict(lm(formula, toy[toy$site != fold$site[1], ]), fold)
    })
    sqrt(mean(unlist(missed)^2))
  }
  expect_identical(fit$cv$fold, rep(1:4, 10))
  expect_equal(fit$cv$table$loss, held_out_rmse(y ~ a + b), tolerance = 1e-4)
  expect_equal(fit$cv$constant.loss, held_out_rmse(y ~ 1), tolerance = 1e-4)
  expect_identical(quick(y ~ a, toy, folds = site, subset = -(1:2))$cv$fold, rep_len(1:4, 38))
})

test_that("drawn folds are stratified, and one seed gives one result", {
  fit <- quick(Species ~ ., iris, folds = 5, threads = 1)
  expect_true(all(table(fit$cv$fold, iris$Species) == 10))
  other <- quick(Species ~ ., iris, folds = 5, threads = 2, future = TRUE)
  expect_same_fit(other, fit, c(promised, "cv"))
})

test_that("several sizes are compared, printed and plotted", {
  wave <- data.frame(x = 1:80, y = sin(1:80 / 8))
  fit <- tuned(y ~ x, wave, hidden = list(0, 6, c(3, 2)), decay = c(1, 0.001, 0), rep = 2)
  table <- fit$cv$table
  expect_identical(unique(table$hidden), list(0, 6, c(3, 2)))
  expect_identical(nrow(table), 9L)
  expect_equal(summary(fit)$sizes, c(1, table$hidden[[fit$cv$best]], 1))
  expect_lt(table$loss[fit$cv$best], fit$cv$linear.loss / 3)
  expect_output(print(fit), "the mean of 2.*Cross-validated RMSE.*no hidden layer.*a constant")
  expect_output(print(summary(fit)), "standard.error.*3-2.*Weights of layer 1")
  folder <- withr::local_tempdir()
  withr::with_pdf(file.path(folder, "%d.pdf"), onefile = FALSE, {
    plot(fit, main = "Waves")
    plot(fit, type = "network", rep = 1)
  })
  expect_length(list.files(folder), 2)
})

test_that("awkward data give a model, or an error that names the cause", {
  expect_finite <- function(fit) expect_true(all(is.finite(c(predict(fit), fit$cv$table$loss))))
  expect_finite(quick(Species ~ ., iris[1:101, ])) # a class with one row
  expect_finite(quick(group ~ a, toy, folds = group == "low" | b > 0)) # a fold without a class
  expect_error(quick(group ~ a, toy, folds = group), "No class has rows in two folds")
  expect_finite(quick(y ~ a + group, toy, folds = group)) # and without a level
  holes <- transform(toy, a = replace(a, 2, NA), w = rep(0:1, 20))
  expect_finite(quick(y ~ a, holes, na.action = na.omit, weights = w))
  expect_error(quick(y ~ a, transform(toy, y = 5)), "constant")
})

test_that("bad arguments are refused by name", {
  bad <- list(
    folds = list(1, 2.5, 41, 1:3, rep(1, 40), c(NA, 1:39), list(1)),
    decay = list(-1, NA, "a", numeric()), hidden = list(list(), -1, "a", list(2, NULL)),
    rep = list(0, "a"), validation = list(0.2), startweights = list(1:4), fodls = list(3)
  )
  for (name in names(bad)) {
    for (value in bad[[name]]) {
      arguments <- c(list(y ~ a, toy), stats::setNames(list(value), name))
      expect_error(do.call(cv.neuralnet, arguments), sprintf("'%s'", name), info = deparse1(value))
    }
  }
  expect_error(cv.neuralnet(y ~ a, toy, hidden = list(1, 2), exclude = 1), "'exclude'")
  expect_error(cv.neuralnet(y ~ a), "'data'")
})

test_that("a stray value is named, and does not decide the search", {
  flowers <- cbind(iris[1:4], code = c(99999, sin(1:149)))
  expect_warning(fit <- tuned(Petal.Width ~ ., flowers, rep = 2), "'code' has .* 99999")
  expect_lt(fit$cv$table$loss[fit$cv$best], fit$cv$constant.loss / 3)
})

test_that("classes get logistic outputs under another error", {
  fit <- tuned(Species ~ ., iris, hidden = 8, decay = 0.1, rep = 1, err.fct = "sse")
  expect_identical(summary(fit)$functions[["output"]], "logistic")
})

test_that("NULL leaves an argument to the recipe", {
  fit <- quick(Species ~ ., iris, output.act.fct = NULL, startweights = NULL, validation = NULL)
  expect_identical(fit$weights, quick(Species ~ ., iris)$weights)
})

test_that("labelled weights and folds are read as their values", {
  loadNamespace("vctrs")
  labelled <- function(x) structure(x, class = c("haven_labelled", "vctrs_vctr", "double"))
  survey <- mtcars
  survey[c("gear", "cyl")] <- lapply(mtcars[c("gear", "cyl")], labelled)
  on <- function(data) {
    set.seed(1)
    cv.neuralnet(mpg ~ wt, data, 3, 1, folds = cyl, weights = gear)$cv
  }
  expect_identical(on(survey), on(mtcars))
})

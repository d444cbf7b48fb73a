mlp <- function(mode, ..., engine = list()) {
  do.call(parsnip::set_engine, c(list(parsnip::mlp(mode, ...), "neuralnetc"), engine))
}
fit_mlp <- function(...) fit_with(parsnip::fit, ...)
cars_fit <- function(...) fit_mlp(mlp("regression", ...), mpg ~ wt + hp, mtcars)

test_that("the defaults are cv.neuralnet()'s", {
  expect_bytes(cars_fit()$fit$weights, fit_with(cv.neuralnet, mpg ~ wt + hp, mtcars)$weights)
  fit <- expect_silent(fit_mlp(mlp("classification"), Species ~ ., iris))
  direct <- fit_with(cv.neuralnet, Species ~ ., iris)
  expect_equal(unname(as.matrix(predict(fit, iris, "prob"))), predict(direct, iris))
  expect_identical(predict(fit, iris)$.pred_class, predict(direct, iris, type = "class"))
})

test_that("the arguments are neuralnet()'s, and a fit that used up its epochs is whole", {
  fit <- expect_silent(cars_fit(
    hidden_units = 3, penalty = 0.5, epochs = 5, activation = "tanh", engine = list(rep = 2)
  ))
  direct <- ours(
    mpg ~ wt + hp, mtcars, 3,
    decay = 0.5, stepmax = 5, act.fct = "tanh", rep = 2, algorithm = "lbfgs", scale = TRUE,
    control = list(at_stepmax = "stop", starts = "small")
  )
  expected <- c(predict(direct, mtcars, "mean"))
  expect_identical(runs(fit$fit)$outcome, c("budget", "budget"))
  expect_bytes(predict(fit, mtcars)$.pred, expected)
  expect_identical(tidy(fit), tidy(fit$fit))
  path <- withr::local_tempfile()
  write_model(fit$fit, path)
  expect_bytes(c(predict(read_model(path), mtcars)), expected)
})

test_that("an argument takes effect or is refused", {
  at_rate <- function(rate, ...) cars_fit(learn_rate = rate, penalty = 1, epochs = 5, ...)$fit
  expect_false(identical(at_rate(0.01)$weights, at_rate(0.02)$weights))
  expect_identical(summary(at_rate(0.01, engine = c(algorithm = "backprop")))$algorithm, "backprop")
  expect_error(at_rate(0.01, engine = c(algorithm = "rprop+")), "no effect with \"rprop\\+\"")
  expect_error(at_rate(0.01, engine = c(algorithm = "lbfgs")), "learningrate")
  expect_error(cars_fit(dropout = 0.1), "no 'dropout'")
  expect_error(cars_fit(activation = "elu"), "\"relu\"")
  expect_error(cars_fit(engine = list(size = 2)), "Unknown argument.*size")
  expect_true("validation" %in% runs(cars_fit(engine = list(validation = 0.3))$fit)$outcome)
})

test_that("the mode chooses the outputs", {
  output <- function(mode, formula, ...) {
    summary(fit_mlp(mlp(mode, penalty = 1, engine = list(...)), formula, toy)$fit)$functions[-1]
  }
  expect_identical(output("regression", as.double(hit) ~ a), c(output = "linear", error = "sse"))
  expect_identical(output("regression", y ~ a, linear.output = FALSE)[[1]], "logistic")
  expect_identical(
    output("classification", group ~ a, linear.output = FALSE), c(output = "softmax", error = "ce")
  )
  expect_identical(output("classification", group ~ a, err.fct = "sse")[[1]], "logistic")
  several <- fit_mlp(mlp("regression", penalty = 1), cbind(y, z) ~ a, toy)
  expect_named(predict(several, toy), c(".pred_y", ".pred_z"))
})

test_that("case weights count", {
  for (weights in list(hardhat::frequency_weights(tied$w), hardhat::importance_weights(tied$w))) {
    fit <- fit_with(parsnip::fit_xy, mlp("regression", penalty = 1), tied["x"], tied$y, weights)
    expect_equal(predict(fit, tied)$.pred, rep(0.75, 20), tolerance = 0.01)
  }
})

test_that("parsnip takes awkward data", {
  fit <- fit_mlp(mlp("classification", penalty = 0.1), `my class` ~ ., awkward$train)
  expect_identical(predict(fit, awkward$new)$.pred_class, awkward$classes)
  shares <- predict(fit, awkward$new, type = "prob")
  expect_named(shares, paste0(".pred_", levels(awkward$classes)))
  expect_awkward_shares(shares)
  expect_equal(predict(fit, awkward$new[2, ], type = "prob"), shares[2, ])
})

test_that("a workflow with a recipe is tuned and finished", {
  withr::local_seed(1)
  flowers <- transform(iris, weight = hardhat::importance_weights(rep(1:2, 75)))
  split <- rsample::initial_split(flowers, strata = Species)
  recipe <- recipes::step_log(recipes::recipe(Species ~ ., flowers), Petal.Length)
  model <- mlp(
    "classification",
    hidden_units = parsnip::tune(), penalty = parsnip::tune(), activation = parsnip::tune()
  )
  workflow <- workflows::add_case_weights(workflows::workflow(recipe, model), weight)
  dials <- hardhat::extract_parameter_set_dials(workflow)
  expect_setequal(
    hardhat::extract_parameter_dials(dials, "activation")$values,
    c("logistic", "tanh", "relu", "softplus")
  )
  folds <- rsample::vfold_cv(rsample::training(split), 2)
  tuned <- tune::tune_grid(workflow, folds, grid = dials::grid_random(dials, size = 4))
  expect_identical(nrow(tune::collect_notes(tuned)), 0L)
  best <- tune::finalize_workflow(workflow, tune::select_best(tuned, metric = "brier_class"))
  scores <- tune::collect_metrics(tune::last_fit(best, split))
  expect_gt(scores$.estimate[scores$.metric == "accuracy"], 0.9)
})

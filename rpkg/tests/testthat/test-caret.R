train <- function(..., control = caret::trainControl("none")) {
  fit_with(caret::train, ..., method = caret_model(), trControl = control)
}
small <- data.frame(size = 4, layers = 1, decay = 0.1)

test_that("the default grid and a random search give good models on raw data", {
  control <- caret::trainControl("cv", number = 3, classProbs = TRUE)
  flowers <- expect_no_warning(train(Species ~ ., iris, control = control))
  expect_identical(sort(flowers$results$decay), c(0.316, 1, 3.16, 10, 31.6))
  expect_gt(max(flowers$results$Accuracy), 0.94)
  control <- caret::trainControl("cv", number = 3, search = "random")
  ozone <- train(Ozone ~ ., na.omit(airquality), control = control)
  expect_identical(nrow(ozone$results), 3L)
  expect_lt(min(ozone$results$RMSE), sigma(lm(Ozone ~ ., airquality)))
})

test_that("the grid and other arguments reach the network", {
  grid <- data.frame(size = 3, layers = 2, decay = 0.5)
  fit <- train(as.matrix(mtcars[-1]), mtcars$mpg, tuneGrid = grid, rep = 2)$finalModel
  expect_equal(summary(fit)$sizes, c(10, 3, 3, 1))
  expect_identical(attr(fit, "training")$settings$decay, 0.5)
  expect_length(fit$weights, 2)
  expect_error(train(mtcars[-1], mtcars$mpg, tuneGrid = grid, hidden = 2), "comes from 'tuneGrid'")
})

test_that("caret's case weights count, whatever their sum", {
  grid <- data.frame(size = 16, layers = 2, decay = 1)
  cars <- function(weights) {
    predict(train(mtcars[-1], mtcars$mpg, weights = weights, tuneGrid = grid), mtcars)
  }
  weights <- ifelse(mtcars$cyl == 8, 64, 1)
  expect_identical(cars(weights / 1024), cars(weights))
  error <- function(weights) mean((cars(weights) - mtcars$mpg)[mtcars$cyl == 8]^2)
  expect_lt(error(weights), error(NULL) / 2)
})

test_that("caret takes awkward data", {
  classes <- droplevels(awkward$train[[1]]) # caret refuses an unused one
  fit <- train(awkward$train[-1], classes, tuneGrid = small)
  expect_identical(predict(fit, awkward$new), droplevels(awkward$classes))
  shares <- predict(fit, awkward$new, type = "prob")
  expect_named(shares, levels(classes))
  expect_equal(predict(fit, awkward$new[2, ], type = "prob"), shares[2, ])

  model <- caret_model()
  resampled <- fit_with(model$fit, awkward$train[-1], awkward$train[[1]], NULL, small)
  expect_awkward_shares(model$prob(modelFit = resampled, newdata = awkward$new, submodels = NULL))
})

test_that("a saved model trains and predicts in a process that has not loaded the package", {
  fit <- train(iris[1:4], iris$Species, tuneGrid = small)
  worker <- parallel::makeCluster(1)
  withr::defer(parallel::stopCluster(worker))
  use <- function(fit) {
    model <- fit$modelInfo
    set.seed(1)
    refit <- model$fit(datasets::iris[1:4], datasets::iris$Species, NULL, fit$bestTune)
    lapply(list(fit$finalModel, refit), model$prob, datasets::iris, NULL)
  }
  environment(use) <- baseenv()
  parallel::clusterCall(worker, eval, call(".libPaths", .libPaths()))
  expect_identical(parallel::clusterCall(worker, use, fit)[[1]], fit_with(use, fit))
})

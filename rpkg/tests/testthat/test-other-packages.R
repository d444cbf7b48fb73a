original <- neuralnet::neuralnet

test_that("the backend is restored on exit, on error and when nested", {
  withr::local_package("neuralnet", pos = length(search()))
  attached <- function() get("neuralnet", "package:neuralnet")
  with_backend({
    expect_true(is_ours(with_backend(theirs(y ~ a, toy))))
    expect_identical(neuralnet::neuralnet, neuralnetc::neuralnet)
    expect_identical(attached(), neuralnetc::neuralnet)
  })
  expect_error(with_backend(stop("oops")), "oops")
  expect_identical(neuralnet::neuralnet, original)
  expect_identical(attached(), original)
  expect_true(bindingIsLocked("neuralnet", asNamespace("neuralnet")))
})

test_that("the process-wide switch holds until it is turned off", {
  withr::defer(use_backend(FALSE))
  expect_false(use_backend())
  with_backend(NULL)
  expect_true(is_ours(theirs(y ~ a, toy)))
  expect_true(use_backend(FALSE))
  expect_identical(neuralnet::neuralnet, original)
})

test_that("caret gives the same resampling results", {
  withr::defer(if ("package:neuralnet" %in% search()) detach("package:neuralnet"))
  tune <- function() {
    suppressMessages(fit_with(
      caret::train, y ~ a + b, toy,
      method = "neuralnet", tuneGrid = expand.grid(layer1 = 1:2, layer2 = c(0, 2), layer3 = 0),
      trControl = caret::trainControl("cv", number = 3)
    ))
  }
  fast <- suppressMessages(with_backend(tune()))
  slow <- tune()
  expect_true(is_ours(fast$finalModel))
  expect_false(is_ours(slow$finalModel))
  expect_bytes(fast$results, slow$results)
  expect_bytes(fast$resample, slow$resample)
  expect_bytes(predict(fast, toy), predict(slow, toy))
})

test_that("the engine is there whichever package is loaded first", {
  skip_on_os("windows")
  output <- in_new_r({
    cat("neuralnetc" %in% parsnip::show_engines("mlp")$engine, "")
    unloadNamespace("neuralnetc")
    parsnip::set_env_val("mlp", subset(parsnip::get_from_env("mlp"), engine != "neuralnetc"))
    library(neuralnetc)
    cat("neuralnetc" %in% parsnip::show_engines("mlp")$engine, "\n")
  })
  expect_identical(output, "TRUE TRUE ")
})

wide <- withr::with_seed(1, as.data.frame(matrix(rnorm(2000 * 22), ncol = 22)))
many <- function(trainer) fit_with(trainer, V1 + V2 ~ ., wide, 3, threshold = 1e10, rep = 10)

test_that("generalized weights take no memory until they are read", {
  before <- gc()["Vcells", "used"]
  fit <- many(neuralnet)
  expect_identical(dim(fit$generalized.weights[[10]]), c(2000L, 40L))
  expect_lt(gc()["Vcells", "used"] - before, 10 * 2000 * 40 / 2)
})

test_that("they have neuralnet's bytes whatever changes before they are read", {
  expected <- withr::with_options(list(matprod = "internal"), many(neuralnet::neuralnet))
  fit <- withr::with_options(list(matprod = "internal"), many(neuralnet))
  fit$covariate[] <- 0
  fit$weights[[1]][[1]][] <- 0
  copy <- fit$generalized.weights[[1]]
  copy[1] <- 0
  expect_identical(copy[-1], expected$generalized.weights[[1]][-1])
  expect_bytes(fit$generalized.weights, expected$generalized.weights)

  gain <- 1
  custom <- function(x) tanh(gain * x)
  fits <- lapply(c(ours, theirs), function(train) train(y ~ a, toy, act.fct = custom))
  gain <- 2
  expect_same_fit(fits[[1]], fits[[2]])
})

test_that("a saved fit leaves them out, and a new session computes them", {
  skip_on_os("windows")
  fits <- list(ours = many(neuralnet), theirs = many(neuralnet::neuralnet))
  sizes <- lengths(lapply(fits, serialize, NULL))
  expect_lt(sizes[["ours"]], sizes[["theirs"]] / 3)
  withr::local_envvar(SAVED_FITS = withr::local_tempfile())
  saveRDS(fits, Sys.getenv("SAVED_FITS"), compress = FALSE)
  output <- in_new_r({
    fits <- readRDS(Sys.getenv("SAVED_FITS"))
    writeLines(format(identical(fits$ours$generalized.weights, fits$theirs$generalized.weights)))
  })
  expect_identical(output, "TRUE")

  fits$ours$generalized.weights[[2]][1] <- 7
  expect_identical(unserialize(serialize(fits$ours, NULL))$generalized.weights[[2]][1], 7)
})

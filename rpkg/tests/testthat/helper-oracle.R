promised <- c(
  "response", "covariate", "model.list", "linear.output", "data", "exclude", "net.result",
  "weights", "generalized.weights", "startweights", "result.matrix"
)

xor_data <- data.frame(a = c(0, 1, 0, 1), b = c(0, 0, 1, 1), y = c(0, 1, 1, 0))

toy <- withr::with_seed(1, {
  rows <- 40
  table <- data.frame(a = runif(rows, 0.5, 2), b = rnorm(rows))
  table$y <- plogis(table$a - table$b + rnorm(rows, sd = 0.3) - 1)
  table$z <- plogis(table$b + rnorm(rows, sd = 0.3))
  table$hit <- runif(rows) < table$y
  table$group <- factor(sample(c("low", "mid", "high"), rows, TRUE), c("low", "mid", "high"))
  table
})

fit_with <- function(trainer, ..., seed = 1) {
  withr::with_seed(seed, trainer(...))
}

ours <- function(...) fit_with(neuralnet, ...)
theirs <- function(...) fit_with(neuralnet::neuralnet, ...)

# The start weights, with no training.
untrained <- function(...) ours(..., threshold = 1e10)

# Stricter than expect_identical(), which takes -0 for 0.
expect_bytes <- function(actual, expected) {
  expect_identical(actual, expected)
  expect_true(identical(actual, expected, num.eq = FALSE))
}

expect_same_fit <- function(actual, expected, fields = promised) {
  expect_false(is.null(expected$weights))
  expect_bytes(unclass(actual)[fields], unclass(expected)[fields])
}

expect_parity <- function(...) {
  fits <- lapply(list(neuralnet, neuralnet::neuralnet), function(trainer) {
    withr::with_seed(1, list(fit = trainer(...), stream = get(".Random.seed", globalenv())))
  })
  expect_identical(names(fits[[1]]$fit), names(fits[[2]]$fit))
  expect_same_fit(fits[[1]]$fit, fits[[2]]$fit)
  expect_identical(fits[[1]]$stream, fits[[2]]$stream)
  invisible(list(ours = fits[[1]]$fit, theirs = fits[[2]]$fit))
}

# Runs `code` in a new R process that has this package attached, and gives its output.
in_new_r <- function(code, shell_prefix = "") {
  script <- withr::local_tempfile(fileext = ".R")
  writeLines(c("library(neuralnetc)", deparse(substitute(code))), script)
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "")
  rscript <- shQuote(file.path(R.home("bin"), "Rscript"))
  system(paste(shell_prefix, rscript, shQuote(script)), intern = TRUE, timeout = 120)
}

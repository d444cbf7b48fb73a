with_findings <- function(names, code) {
  found <- host_findings()
  found[names] <- TRUE
  with_mocked_bindings(code, host_findings = function() found)
}

test_that("the probes find an exp that is 1 + x near zero just where R has one", {
  expect_identical(host_findings()[["linear_exp"]], getRversion() >= "4.6.0")
})

test_that("the core follows an R whose exp is 1 + x near zero", {
  x <- withr::with_seed(1, runif(2000, -2^-26, 2^-26))
  fit <- untrained(y ~ a, toy, hidden = 0, startweights = c(0, 1), linear.output = FALSE)
  expect_bytes(with_findings("linear_exp", c(predict(fit, x))), 1 / (1 + (1 - x)))
})

test_that("the probes find fused loops just where R has them", {
  sums <- rbind(c(-1, 1 + 2^-30), c(NA, 0)) %*% c(1 + 2^-29, 1 + 2^-30)
  expect_identical(host_findings()[["own_loops"]], sums[1] != 0)
})

test_that("R's own functions and products give the same bytes, on any number of threads", {
  with_findings(c("own_exp", "own_tanh", "own_log", "own_loops", "own_products"), {
    expect_output(expect_true(check_bytes(3)), "All agree")
    arguments <- list(y ~ a + b, toy, hidden = 4, rep = 4, algorithm = "sag", threshold = 0.05)
    expect_same_fit(do.call(ours, c(arguments, threads = 2)), do.call(theirs, arguments))
  })
})

test_that("check_bytes() describes the platform, agrees, and leaves the random numbers alone", {
  withr::local_seed(5)
  before <- .Random.seed
  expect_output(
    result <- expect_invisible(check_bytes(1)),
    "BLAS: .*Kernels: .*Arithmetic:.*All agree: 20 fits"
  )
  expect_true(result)
  expect_true(all(attr(result, "fits")$steps > 1))
  expect_identical(.Random.seed, before)
  expect_error(check_bytes("1"), "'seeds' must be")
})

test_that("check_bytes() names what differs", {
  real <- compute
  local_mocked_bindings(
    byte_cases = byte_cases["tanh"],
    compute = function(fit, data) if (nrow(data) > 1) real(fit, data)
  )
  expect_output(expect_false(check_bytes(1)), "DIFFERENT: 1 of 1 .*tanh, seed 1: one row")
})

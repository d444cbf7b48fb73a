every_algorithm <- unique(algorithms()$algorithm)
rate <- function(algorithm) if (algorithm != "lbfgs") 0.01

test_that("repetitions that converge are kept when others do not", {
  whole <- theirs(y ~ a + b, toy, hidden = 2, rep = 5)
  steps <- whole$result.matrix["steps", ]
  kept <- steps <= median(steps)
  expect_warning(
    fit <- ours(y ~ a + b, toy, hidden = 2, rep = 5, stepmax = median(steps)),
    sprintf("did not converge in %d of 5 repetition\\(s\\) within the stepmax.", sum(!kept))
  )
  expect_identical(fit$weights, whole$weights[kept])
  expect_identical(fit$result.matrix, whole$result.matrix[, kept])
  expect_identical(runs(fit)$outcome, ifelse(kept, "threshold", "stepmax"))
  expect_identical(runs(fit)$weights[kept], fit$weights)
  expect_same_fit(resume(fit, 1e5), whole)
})

test_that("resuming gives the bytes of one run, after saveRDS() too", {
  for (algorithm in every_algorithm) {
    train <- function(stepmax) {
      suppressWarnings(ours(
        y ~ a + group, toy,
        hidden = 2, rep = 2, exclude = 3, algorithm = algorithm, learningrate = rate(algorithm),
        stepmax = stepmax, trace = "weights", control = list(trace_rows = 16)
      ))
    }
    path <- withr::local_tempfile()
    saveRDS(train(7), path)
    resumed <- suppressWarnings(resume(resume(readRDS(path), 20), 300))
    whole <- train(300)
    expect_bytes(unclass(resumed)[promised], unclass(whole)[promised])
    expect_bytes(runs(resumed), runs(whole))
    expect_bytes(training_trace(resumed, 2), training_trace(whole, 2))
  }
  expect_error(resume(whole, 10), "'stepmax'.*at least 300")
  expect_error(resume(theirs(y ~ a, toy), 10), "'fit'")
})

test_that("a resumed run reports on the steps that one run would", {
  progress <- function(code) grep("min thresh", capture_messages(code), value = TRUE)
  aloud <- function(...) ours(y ~ a + b, toy, lifesign = "full", lifesign.step = 10, ...)
  paused <- suppressMessages(suppressWarnings(aloud(stepmax = 15)))
  expect_identical(progress(resume(paused, 1e5)), progress(aloud())[-1])
})

test_that("neither tracing nor threads change a result", {
  for (algorithm in every_algorithm) {
    train <- function(...) {
      runs(suppressWarnings(ours(
        y ~ a + b, toy,
        hidden = 2, rep = 3, stepmax = 200, algorithm = algorithm, learningrate = rate(algorithm),
        ...
      )))
    }
    expect_bytes(train(threads = 2, trace = TRUE), train(threads = 1))
  }
})

test_that("the trace follows the run, in bounded memory", {
  fit <- ours(y ~ a, toy, trace = "weights")
  trace <- training_trace(fit)
  expect_named(trace, c(
    "step", "error", "reached.threshold", "slope", "rejections", "shocks", "clamped.pivots",
    names(coef(fit))
  ))
  expect_equal(trace$step, seq_len(runs(fit)$steps))
  expect_identical(unlist(trace[1, -(1:7)], use.names = FALSE), unlist(fit$startweights))
  expect_identical(unlist(trace[nrow(trace), -(1:7)]), coef(fit))
  short <- training_trace(ours(y ~ a, toy, trace = TRUE, control = list(trace_rows = 8)))
  expect_lte(nrow(short), 8)
  expect_identical(max(short$step), runs(fit)$steps)
  expect_error(training_trace(ours(y ~ a, toy)), "trace = TRUE")
  expect_error(training_trace(fit, 2), "'rep'")
})

test_that("repetitions over future's workers equal a serial run's", {
  old <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(old))
  withr::local_options(matprod = "internal")
  assign("gain_in_workspace", 2, globalenv())
  withr::defer(rm("gain_in_workspace", envir = globalenv()))
  custom <- eval(quote(function(x) tanh(gain_in_workspace * x)), globalenv())
  for (fun in list("logistic", custom)) {
    train <- function(...) {
      ours(y ~ a + b, toy, rep = 3, algorithm = "backprop", learningrate = 0.01, act.fct = fun, ...)
    }
    expect_same_fit(train(future = TRUE), train())
  }
  paused <- suppressWarnings(train(future = TRUE, stepmax = 3))
  expect_same_fit(resume(paused, 1e5, future = TRUE), train())
  expect_same_fit(resume(train(), 1e6, future = TRUE), train())

  where <- structure(function(x) stop(Sys.getpid()), derivative = cos)
  worker <- tryCatch(ours(y ~ a, toy, act.fct = where, future = TRUE), error = conditionMessage)
  expect_true(as.integer(worker) != Sys.getpid())
})

large <- withr::with_seed(1, as.data.frame(matrix(rnorm(2e5), ncol = 10)))

# Would run for minutes. Two repetitions share the threads, and one shares its rows among them.
long_fit <- function(rep) {
  neuralnet(V1 ~ ., large, hidden = 20, threshold = 0, stepmax = 1e5, rep = rep, threads = 2)
}

thread_total <- function() length(list.files("/proc/self/task"))

resident_megabytes <- function() {
  gc()
  as.double(gsub("\\D", "", grep("^VmRSS", readLines("/proc/self/status"), value = TRUE))) / 1024
}

test_that("setTimeLimit() stops a long fit, and the next fit works", {
  withr::defer(setTimeLimit())
  for (rep in 1:2) {
    expect_error(
      {
        setTimeLimit(elapsed = 0.3, transient = TRUE)
        long_fit(rep)
      },
      "time limit"
    )
  }
  expect_parity(y ~ a + b, toy)
})

test_that("Ctrl-C stops a long fit, and leaves neither threads nor memory behind", {
  skip_on_os(c("windows", "mac", "solaris"))
  interrupted <- function(rep) {
    tryCatch(interrupt = function(condition) TRUE, {
      system(sprintf("(sleep 0.2; kill -INT %d)", Sys.getpid()), wait = FALSE)
      long_fit(rep)
    })
  }
  expect_true(interrupted(2))
  threads <- thread_total()
  memory <- resident_megabytes()
  for (rep in rep(1:2, 5)) expect_true(interrupted(rep))
  expect_identical(thread_total(), threads)
  expect_lt(resident_megabytes() - memory, 30)
  expect_parity(y ~ a + b, toy)
})

test_that("forked workers fit after the parent has used threads", {
  skip_on_os("windows")
  train <- function(...) {
    runs(suppressWarnings(ours(V1 ~ ., large, hidden = 10, stepmax = 30, threads = 2)))
  }
  expected <- train()
  expect_identical(parallel::mclapply(1:2, train, mc.cores = 2), list(expected, expected))
})

test_that("the glue survives gctorture()", {
  custom <- structure(function(x) tanh(x), derivative = function(x) 1 - tanh(x)^2)
  loss <- structure(function(x, y) (x - y)^2, derivative = function(x, y) 2 * (x - y))
  fit <- suppressWarnings(ours(
    y ~ a + b, xor_data,
    act.fct = custom, err.fct = loss, exclude = 1, stepmax = 2, trace = TRUE,
    control = list(pass = "exact")
  ))
  job <- training_job(fit)
  host <- host_findings()
  every_routine <- function() {
    trainer <- open_trainer(job)
    start <- .Call(c_trainer_starts, trainer, 1:4 / 4)
    results <- list(
      start, .Call(c_trainer_layout, trainer), .Call(c_trainer_hold_out, trainer, 0.5, 1),
      .Call(c_trainer_traits, trainer), .Call(c_trainer_load, trainer, list(list(start = 1:5))),
      .Call(c_trainer_advance, trainer, Inf, 1), .Call(c_trainer_runs, trainer),
      .Call(c_trainer_errors, trainer, start$weights),
      .Call(c_trainer_generalized, trainer, start$weights), .Call(c_word_warnings, 3L, 1L, 2, 1),
      .Call(c_name_weights, c(1, 1), c("a", "y"), 0L), .Call(c_describe_outcome, 1L),
      .Call(c_class_shares, job$inputs), .Call(c_best_classes, job$inputs),
      .Call(c_default_recipe, job$inputs, job$targets, NULL),
      dim(.Call(c_deferred_matrix, list(), 1:2, list("a", NULL), TRUE)),
      .Call(
        c_predict_layers, list(matrix(1:3), matrix(1:2)), job$inputs, job$functions, TRUE, host
      ),
      .Call(c_core_names), .Call(c_algorithm_options, "grprop"),
      .Call(c_find_non_finite, cbind(1, NA))
    )
    .Call(c_trainer_close, trainer)
    results
  }
  expected <- every_routine()
  jit <- compiler::enableJIT(0)
  withr::defer(compiler::enableJIT(jit))
  gctorture()
  tortured <- tryCatch(every_routine(), finally = gctorture(FALSE))
  expect_identical(tortured, expected)
})

test_that("under a memory cap, limits are refused by name and failed allocations are errors", {
  skip_on_os(c("windows", "mac", "solaris"))
  output <- in_new_r(shell_prefix = "ulimit -v 1000000; OPENBLAS_NUM_THREADS=1", {
    attempt <- function(...) {
      result <- tryCatch(neuralnet(case ~ induced, infert, ...), error = conditionMessage)
      writeLines(if (is.character(result)) result else "fitted")
    }
    attempt() # OpenBLAS ends the process if its own first allocation fails
    attempt(hidden = c(1e6, 1e6))
    attempt(hidden = c(2^32, 2^32))
    attempt(hidden = rep(1, 1e6))
    attempt(rep = 1e9)
    attempt(hidden = 1000, rep = 1e6)
    attempt(hidden = 3e6, stepmax = 2)
    attempt(hidden = c(1000, 1000), rep = 40, stepmax = 2)
    attempt()
  })
  patterns <- rep(c("fitted", "'hidden'", "'rep'", "memory|allocate", "fitted"), c(1, 3, 2, 2, 1))
  expect_length(output, length(patterns))
  for (i in seq_along(patterns)) expect_match(output[i], patterns[i])
})

test_that("the default threads respect R CMD check's limit and OMP_NUM_THREADS", {
  withr::with_envvar(c(`_R_CHECK_LIMIT_CORES_` = "TRUE"), expect_lte(thread_count(NULL), 2))
  withr::with_envvar(c(OMP_NUM_THREADS = "1"), expect_equal(thread_count(NULL), 1))
})

test_that("the covariate is the only copy that a fit makes of plain data", {
  wide <- withr::with_seed(1, as.data.frame(matrix(rnorm(4e6), ncol = 40)))
  before <- gc(reset = TRUE)["Vcells", "used"]
  fit <- untrained(V1 ~ ., wide)
  cells <- gc()["Vcells", "max used"] - before
  expect_lt(cells, length(fit$covariate) + 0.5 * 4e6)
})

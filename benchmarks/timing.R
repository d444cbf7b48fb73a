# The R side of the benchmarks. It is loaded beside the bridge's own functions.

r_data_sets <- function() {
  list(
    iris = data.matrix(datasets::iris),
    infert = data.matrix(datasets::infert[c("age", "parity", "induced", "spontaneous", "case")]),
    boston = data.matrix(MASS::Boston)
  )
}

# Both trainers, called by name, so that neither records a whole data frame in its call.
trainers <- list(
  neuralnet = function(...) neuralnet::neuralnet(...),
  neuralnetc = function(...) neuralnetc::neuralnet(...)
)

custom_activation <- function(x) x / sqrt(1 + x^2)

# The mean time of `calls` calls, and the last one's value.
timed <- function(work, calls) {
  gc()
  started <- Sys.time()
  for (i in seq_len(calls)) value <- work()
  list(seconds = as.double(Sys.time() - started, units = "secs") / calls, value = value)
}

# The lowest mean time of `calls` calls.
quickest <- function(work, calls, tries) {
  min(replicate(tries, {
    started <- Sys.time()
    for (i in seq_len(calls)) work()
    as.double(Sys.time() - started, units = "secs") / calls
  }))
}

fitter <- function(package, arguments, seed, reads_all = FALSE) {
  arguments$formula <- stats::as.formula(arguments$formula)
  function() {
    set.seed(seed)
    fit <- suppressWarnings(do.call(trainers[[package]], arguments))
    if (reads_all) lapply(fit$generalized.weights, `[`, 1L) # ours are computed when first read
    fit
  }
}

predictor <- function(fit, newdata, ...) {
  function() stats::predict(fit, newdata, ...)
}

timed_fit <- function(package, arguments, seed, calls) {
  timed(fitter(package, arguments, seed, reads_all = TRUE), calls)
}

timed_prediction <- function(fit, newdata, calls) {
  timed(predictor(fit, newdata), calls)
}

timed_cross_validation <- function(data) {
  set.seed(1)
  timed(function() neuralnetc::cv.neuralnet(y ~ ., data), 1)$seconds
}

timed_intervals <- function(package, arguments) {
  fit <- timed_fit("neuralnetc", arguments, 1, 1)$value
  intervals <- getExportedValue(package, "confidence.interval")
  timing <- timed(function() intervals(fit), 1)
  stopifnot(package == "neuralnet" || length(timing$value$lower.ci) == 1L)
  timing$seconds
}

same_fits <- function(a, b) all(fit_agreement(a, b))

# What a Python fit can be held against without running anything again.
fit_numbers <- function(fit) {
  list(
    result_matrix = fit$result.matrix, net_result = fit$net.result,
    generalized_weights = fit$generalized.weights
  )
}

step_counts <- function(fit) {
  runs <- neuralnetc::runs(fit, details = TRUE)
  c(sum(runs$steps), sum(runs$fallbacks))
}

# max|g| at each step of each repetition.
gradient_histories <- function(fit) {
  lapply(seq_len(nrow(neuralnetc::runs(fit))), function(rep) {
    neuralnetc::training_trace(fit, rep)$reached.threshold
  })
}

describe_r <- function() {
  paste0("R ", getRversion(), ", neuralnet ", utils::packageVersion("neuralnet"))
}

# Four fits in forked workers, one worker for each core, so that threads find no core free.
timed_in_forks <- function(arguments, seed) {
  fit <- function(i) timed_fit("neuralnetc", arguments, seed, 1)$seconds
  work <- function() parallel::mclapply(1:4, fit, mc.cores = parallel::detectCores())
  timed(work, 1)$seconds
}

# Runs the real neuralnet, and compares its fits with others.

promised_fields <- c(
  "weights", "startweights", "result.matrix", "net.result", "generalized.weights", "response",
  "covariate", "model.list", "data", "exclude", "linear.output"
)

# Stricter than plain identical(), which takes -0 for 0.
same_bytes <- function(a, b) identical(a, b, num.eq = FALSE)

# Says, for each element of `expected`, whether `actual` has the same bytes.
agreement <- function(expected, actual, fields = names(expected)) {
  vapply(fields, function(field) same_bytes(expected[[field]], actual[[field]]), NA)
}

fit_agreement <- function(expected, actual) agreement(expected, actual, promised_fields)

# neuralnet's own function, even while use_backend() has put ours in its place.
neuralnets <- function(name) {
  if (isNamespaceLoaded("neuralnetc")) {
    was_on <- neuralnetc::use_backend(FALSE)
    on.exit(neuralnetc::use_backend(was_on))
  }
  found <- asNamespace("neuralnet")[[name]]
  if (!identical(environment(found), asNamespace("neuralnet"))) {
    stop("neuralnet's ", name, "() has been replaced, so there is nothing to compare with.")
  }
  found
}

# Calls `trainer` after set.seed(seed), and returns all that the call gave and said.
# The session's random state is left as it was.
attempt <- function(trainer, arguments, seed) {
  workspace <- globalenv()
  before <- workspace$.Random.seed
  on.exit(
    if (is.null(before)) rm(".Random.seed", envir = workspace) else workspace$.Random.seed <- before
  )
  set.seed(seed, kind = "Mersenne-Twister", normal.kind = "Inversion")
  result <- list(warnings = character(), messages = character())
  keep <- function(kind, restart) {
    function(condition) {
      result[[kind]] <<- c(result[[kind]], conditionMessage(condition))
      invokeRestart(restart)
    }
  }
  started <- Sys.time()
  outcome <- tryCatch(
    withCallingHandlers(
      list(fit = do.call(trainer, arguments)),
      warning = keep("warnings", "muffleWarning"),
      message = keep("messages", "muffleMessage")
    ),
    error = function(condition) list(failure = conditionMessage(condition))
  )
  seconds <- as.double(Sys.time() - started, units = "secs")
  c(result, outcome, list(seconds = seconds, random_state = workspace$.Random.seed))
}

describe_run <- function(run, given) {
  outputs <- run$net.result
  drops_nan <- attr(given$err.fct, "type") == "ce" && isTRUE(all(outputs >= 0, outputs <= 1))
  list(
    converged = run$reached.threshold <= given$threshold,
    steps = as.double(run$step),
    error = sum(suppressWarnings(given$err.fct(outputs, given$response)), na.rm = drops_nan),
    reached.threshold = run$reached.threshold,
    weights = as.double(unlist(run$weights))
  )
}

# Whether neuralnet made numbers of the formula, in the shapes that its weights have.
is_trainable <- function(given) {
  is.numeric(given$covariate) && ncol(given$response) == length(given$model.list$response) &&
    ncol(given$covariate) == length(given$model.list$variables) + 1
}

# neuralnet stops with an error when only some repetitions converge. This has it assemble those.
assemble_converged <- function(repetitions, given) {
  kept <- Filter(function(repetition) !is.null(repetition$output.vector), repetitions)
  parts <- c("covariate", "model.list", "response", "err.fct", "act.fct", "data", "linear.output")
  do.call(asNamespace("neuralnet")$generate.output, c(given[parts], list(
    call = NULL, exclude = given$exclude, list.result = kept,
    matrix = sapply(kept, `[[`, "output.vector")
  )))
}

# As attempt(), for the real neuralnet, adding `runs`: how its internal trainer left each
# repetition, converged or not. Its own functions run unchanged, but look each other up through an
# environment that listens in. It has `diverged` if a NaN stopped it after those runs.
attempt_neuralnet <- function(arguments, seed) {
  namespace <- asNamespace("neuralnet")
  listeners <- new.env(parent = namespace)
  listened_to <- function(name) `environment<-`(neuralnets(name), listeners)
  started <- 0L
  runs <- repetitions <- list()
  given <- NULL
  listeners$rprop <- function(...) {
    started <<- started + 1L
    runs[[started]] <<- namespace$rprop(...)
  }
  listeners$calculate.neuralnet <- function(...) {
    given <<- list(...)
    repetitions[[started]] <<- listened_to("calculate.neuralnet")(...)
  }
  result <- attempt(listened_to("neuralnet"), arguments, seed)
  result$runs <- lapply(runs[seq_along(repetitions)], describe_run, given)
  result$diverged <- started > length(repetitions) && is_trainable(given)
  converged <- vapply(result$runs, `[[`, NA, "converged")
  if (started == length(repetitions) && any(converged) && !all(converged)) {
    result$fit <- assemble_converged(repetitions, given)
  }
  result
}

# What predict() and compute() give for each repetition.
predictions <- function(fit, newdata, compute, predict = stats::predict) {
  repetitions <- seq_along(fit$weights)
  list(
    predict = lapply(repetitions, function(i) predict(fit, newdata, rep = i)),
    compute = lapply(repetitions, function(i) compute(fit, newdata, rep = i))
  )
}

# neuralnet would predict NA from an excluded weight, which is 0.
neuralnet_predictions <- function(fit, newdata) {
  fit$weights <- lapply(fit$weights, lapply, zero_for_na)
  predictions(fit, newdata, neuralnets("compute"), neuralnets("predict.nn"))
}

# An attempt at neuralnet, as the plain numbers and text that Python compares.
attempt_parts <- function(attempt) {
  fit <- attempt$fit
  parts <- attempt[intersect(names(attempt), c("runs", "diverged", "failure", "seconds"))]
  if (is.null(fit)) {
    return(parts)
  }
  generalized <- list(generalized_weights = as.list(fit$generalized.weights))
  c(parts, list(fit = c(fit_parts(fit), generalized, neuralnet_predictions(fit, fit$covariate))))
}

# What the core's probes cannot find out for themselves.
arithmetic <- function() list(matprod = getOption("matprod"), blas = extSoftVersion()[["BLAS"]])

normals <- function(seed, count) attempt(stats::rnorm, list(count), seed)$fit

# Holds this package against the real neuralnet, on the user's own machine.

check_bytes <- function(seeds = 1:10) {
  if (!is.numeric(seeds) || length(seeds) == 0L || anyNA(seeds)) {
    refuse("'seeds' must be one or more whole numbers.")
  }
  stream <- get0(".Random.seed", globalenv(), inherits = FALSE)
  on.exit(restore_stream(stream))
  cat(describe_host(), sep = "\n")

  cases <- expand.grid(seed = seeds, case = names(byte_cases), stringsAsFactors = FALSE)[2:1]
  results <- Map(compare_case, byte_cases[cases$case], cases$seed)
  cases$steps <- vapply(results, `[[`, 0, "steps")
  cases$differences <- vapply(results, function(result) toString(result$differences), "")

  failed <- cases[nzchar(cases$differences), ]
  total <- sprintf("%d fits, of %.0f steps in all", nrow(cases), sum(cases$steps))
  if (nrow(failed) == 0L) {
    cat(sprintf("All agree: %s, have neuralnet's bytes.\n", total))
  } else {
    cat(sprintf("DIFFERENT: %d of %s, do not have neuralnet's bytes.\n", nrow(failed), total))
    cat(sprintf("  %s, seed %s: %s\n", failed$case, failed$seed, failed$differences), sep = "")
  }
  invisible(structure(nrow(failed) == 0L, fits = cases))
}

restore_stream <- function(stream) {
  workspace <- globalenv()
  workspace$.Random.seed <- stream
  if (is.null(stream)) rm(".Random.seed", envir = workspace)
}

describe_host <- function() {
  found <- .Call(c_probe_host)
  blas <- extSoftVersion()[["BLAS"]]
  c(
    sprintf(
      "neuralnetc %s and neuralnet %s, in R %s on %s", getNamespaceVersion("neuralnetc"),
      getNamespaceVersion("neuralnet"), getRversion(), R.version$platform
    ),
    sprintf("BLAS: %s", if (nzchar(blas)) blas else "R's own"),
    sprintf("matprod: %s", getOption("matprod")),
    sprintf("Kernels: %s", toString(kernels())),
    sprintf("Long double: %d bits", max(53L, .Machine$longdouble.digits)),
    if (any(found)) "Arithmetic:" else "Arithmetic: as expected",
    sprintf("  %s", attr(found, "meanings")[found])
  )
}

# Each case changes these arguments. Between them they take every route of the exact pass.
byte_defaults <- list(formula = y ~ a + b + c, hidden = 3, threshold = 0.05, stepmax = 1500)

byte_cases <- list(
  "rprop+" = list(threshold = 0.02),
  "rprop-, two layers" = list(algorithm = "rprop-", hidden = c(5, 2)),
  "sag" = list(algorithm = "sag", threshold = 0.3),
  "slr" = list(algorithm = "slr", threshold = 0.3),
  "backprop" = list(algorithm = "backprop", learningrate = 0.01, threshold = 0.2),
  "tanh" = list(act.fct = "tanh", threshold = 0.1),
  "tanh output" = list(formula = hit ~ a + b, act.fct = "tanh", linear.output = FALSE),
  "saturated tanh" = list(formula = y ~ a + large, act.fct = "tanh", threshold = 0.5),
  "saturated logistic" = list(formula = hit ~ a + large, linear.output = FALSE, threshold = 0.1),
  "cross-entropy" = list(
    formula = hit ~ a + b + c, err.fct = "ce", linear.output = FALSE, likelihood = TRUE,
    hidden = 1, threshold = 0.1
  ),
  "three classes" = list(formula = group ~ a + b, linear.output = FALSE, threshold = 0.1),
  "two responses" = list(formula = y + hit ~ a + b, hidden = c(4, 3, 2), threshold = 0.3),
  "no hidden layer" = list(hidden = 0),
  "one input and unit" = list(formula = y ~ a, hidden = 1),
  "wide layer" = list(hidden = 24, threshold = 0.5),
  "equal starts" = list(startweights = rep(0.1, 16)),
  "tiny starts" = list(startweights = 1e-9 * sin(1:16), linear.output = FALSE),
  "fixed weights" = list(exclude = c(2, 7), constant.weights = c(0.5, -1)),
  "repetitions" = list(rep = 3, threshold = 0.2),
  "custom activation" = list(act.fct = function(x) x / sqrt(1 + x^2), threshold = 0.2)
)

byte_data <- function(rows = 61L) {
  data <- data.frame(a = stats::rnorm(rows), b = stats::runif(rows), c = stats::rnorm(rows))
  data$large <- 30 * data$b - 15
  data$y <- stats::plogis(data$a * data$b + data$c + stats::rnorm(rows, sd = 0.2))
  data$hit <- data$y > stats::runif(rows, 0.3, 0.7)
  data$group <- cut(data$a + data$b, 3L, c("p", "q", "r"))
  data[order(data$group), ] # or neuralnet would put the wrong names on the classes
}

# A threshold that neuralnet does not reach is raised, since it keeps nothing of such a run.
compare_case <- function(case, seed) {
  set.seed(seed)
  arguments <- utils::modifyList(c(byte_defaults, list(data = byte_data())), case)
  repeat {
    theirs <- try(observe_fit(neuralnet::neuralnet, neuralnet::compute, arguments, seed), TRUE)
    if (is.list(theirs) || arguments$threshold > 1e6) break
    arguments$threshold <- 4 * arguments$threshold
  }
  if (!is.list(theirs)) refuse("neuralnet itself fails here: %s", theirs)
  ours <- try(observe_fit(neuralnet, compute, arguments, seed), silent = TRUE)
  agrees <- function(name) identical(theirs[[name]], ours[[name]], num.eq = FALSE)
  list(
    steps = sum(theirs$result.matrix["steps", ]),
    differences = if (is.list(ours)) Filter(Negate(agrees), names(theirs)) else trimws(ours)
  )
}

# All that the promise covers. Rows with NA or Inf take R's own loops in place of the BLAS.
observe_fit <- function(train, compute, arguments, seed) {
  set.seed(seed)
  fit <- suppressWarnings(do.call(train, arguments))
  stopifnot(length(fit$weights) == max(1, arguments$rep))
  data <- gaps <- arguments$data
  gaps$a[2:3] <- c(NA, Inf)
  fields <- c(
    "weights", "startweights", "result.matrix", "net.result", "generalized.weights", "response",
    "covariate", "model.list", "data", "exclude", "linear.output"
  )
  c(unclass(fit)[fields], list(
    .Random.seed = globalenv()$.Random.seed,
    compute = compute(fit, data),
    "one row" = compute(fit, data[1L, ]),
    "rows with NA" = compute(fit, gaps)
  ))
}

# Turns neuralnet()'s arguments into the plain lists that the glue reads.

training_settings <- function(args) {
  algorithm <- unwrapped(args$algorithm)
  if (!is_string(algorithm)) refuse("'algorithm' must be a single string. See algorithms().")
  ignored <- ignored_by_neuralnet(algorithm)
  read <- function(name, check, ...) {
    if (!is.null(args[[name]]) && !any(name == ignored)) check(args[[name]], name, ...)
  }
  list(
    algorithm = algorithm,
    threshold = check_number(args$threshold, "threshold"),
    stepmax = max(1, check_number(args$stepmax, "stepmax")), # the first step is always taken
    learningrate.limit = read("learningrate.limit", ordered_pair, c("min", "max")),
    learningrate.factor = read("learningrate.factor", ordered_pair, c("minus", "plus")),
    learningrate = read("learningrate", check_number),
    decay = check_number(args$decay, "decay"), scale = as.double(check_flag(args$scale, "scale")),
    trace = if (identical(args$trace, "weights")) 2 else as.double(check_trace(args$trace)),
    control = check_control(args$control)
  )
}

# Scripts pass anything as these, since neuralnet never reads them.
ignored_by_neuralnet <- function(algorithm) {
  switch(algorithm,
    backprop = c("learningrate.limit", "learningrate.factor"),
    "rprop+" = , "rprop-" = , sag = , slr = "learningrate"
  )
}

# Names that are not the parts' own are ignored, as in neuralnet.
ordered_pair <- function(pair, name, parts) {
  is_pair <- length(pair) == 2L && is_number(pair[[1L]]) && is_number(pair[[2L]])
  position <- match(names(pair), parts)
  if (!is_pair || isTRUE(position[1L] == position[2L])) {
    refuse("'%s' must be two numbers, '%s' and '%s'.", name, parts[1L], parts[2L])
  }
  values <- as.double(c(pair[[1L]], pair[[2L]]))
  if (any(position == 2:1, na.rm = TRUE)) values[2:1] else values
}

check_trace <- function(trace) {
  if (!isTRUE(trace) && !isFALSE(trace)) refuse("'trace' must be TRUE, FALSE or \"weights\".")
  trace
}

check_control <- function(control) {
  if (!is.null(control) && !is.list(control)) refuse("'control' must be a list.")
  if (length(control) == 0L) {
    return(list())
  }
  entries <- names(control)
  if (is.null(entries) || !all(nzchar(entries)) || anyDuplicated(entries)) {
    refuse("Each entry of 'control' needs a name of its own.")
  }
  is_scalar <- function(x) is_number(x) || is_string(x) || isTRUE(x) || isFALSE(x)
  bad <- entries[!vapply(control, is_scalar, NA)]
  if (length(bad)) refuse("Entry '%s' of 'control' must be a single number or string.", bad[1L])
  control
}

network_shape <- function(hidden, rep, exclude, constants) {
  if (length(hidden) == 0L) refuse("'hidden' is empty. Use 0 for no hidden layer.")
  if (length(constants) && length(exclude) == 0L) {
    warn("'constant.weights' has no effect without 'exclude'. List the weights to fix there.")
    constants <- NULL
  }
  list(
    hidden = rounded_down(check_numbers(hidden, "hidden"), "hidden"),
    repetitions = rounded_down(check_number(rep, "rep"), "rep", fuzz = 1e-10),
    exclude = if (!is.null(exclude)) check_exclude(exclude),
    constants = if (length(constants)) check_numbers(unlist(constants), "constant.weights")
  )
}

check_exclude <- function(exclude) {
  if (is.vector(exclude, "list")) exclude <- unlist(exclude)
  if (!is_numeric(exclude) || (is.matrix(exclude) && ncol(exclude) != 3L)) {
    refuse("'exclude' must be a vector of positions, or a matrix with columns layer, from and to.")
  }
  if (length(exclude)) rounded_down(as_doubles(exclude), "exclude")
}

# neuralnet drops a count's fraction. `fuzz` is what R's `:` forgives.
rounded_down <- function(values, name, fuzz = 0) {
  whole <- floor(values + fuzz)
  if (identical(whole, values)) {
    return(values)
  }
  # Less than one is left for the core to refuse.
  whole <- ifelse(whole < 1, values, whole)
  for (i in utils::head(which(values - whole > 1e-8), 1L)) {
    warn("'%s' has %s, which is taken as %.0f.", name, format(values[i], digits = 17L), whole[i])
  }
  whole
}

# Keeps the dimensions, and copies nothing that is double already.
as_doubles <- function(values) {
  if (!is.double(values)) storage.mode(values) <- "double"
  values
}

thread_count <- function(threads) {
  if (!is.null(threads)) {
    return(check_count(threads, "threads"))
  }
  limit <- Sys.getenv("_R_CHECK_LIMIT_CORES_")
  min(.Call(c_default_threads), if (nzchar(limit) && tolower(limit) != "false") 2)
}

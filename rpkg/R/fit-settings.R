# Turns neuralnet()'s arguments into the plain lists that the glue reads.

training_settings <- function(algorithm, threshold, stepmax, limit, factor, learningrate, control,
                              trace, lifesign) {
  if (is.factor(algorithm)) algorithm <- as.character(algorithm)
  if (!is_string(algorithm)) refuse("'algorithm' must be a single string. See algorithms().")
  list(
    algorithm = algorithm,
    threshold = check_number(threshold, "threshold"),
    stepmax = check_number(stepmax, "stepmax"),
    limit = ordered_pair(limit, "learningrate.limit", c("min", "max")),
    factor = ordered_pair(factor, "learningrate.factor", c("minus", "plus")),
    learningrate = if (is.null(learningrate)) NaN else check_number(learningrate, "learningrate"),
    control = check_control(control),
    trace = if (identical(trace, "weights")) 2L else as.integer(check_trace(trace)),
    track_lowest = lifesign != "none"
  )
}

# Names that are not the parts' own are ignored, as in neuralnet.
ordered_pair <- function(pair, name, parts) {
  if (is.null(pair)) {
    return(NULL)
  }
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
  if (!is.null(constants)) constants <- check_numbers(unlist(constants), "constant.weights")
  if (length(constants) && length(exclude) == 0L) {
    warn("'constant.weights' has no effect without 'exclude'. List the weights to fix there.")
  }
  list(
    hidden = check_numbers(hidden, "hidden"),
    repetitions = check_number(rep, "rep"),
    exclude = if (!is.null(exclude)) check_exclude(exclude),
    constants = constants
  )
}

check_exclude <- function(exclude) {
  if (!is.numeric(exclude) || (is.matrix(exclude) && ncol(exclude) != 3L)) {
    refuse("'exclude' must be a vector of positions, or a matrix with columns layer, from and to.")
  }
  if (length(exclude)) as_doubles(exclude)
}

# Keeps the dimensions, and copies nothing that is double already.
as_doubles <- function(values) {
  if (!is.double(values)) storage.mode(values) <- "double"
  values
}

flat_startweights <- function(startweights, sizes) {
  if (is.null(startweights)) {
    return(NULL)
  }
  flat <- unlist(startweights, use.names = FALSE)
  if (!is.numeric(flat) || length(flat) == 0L) {
    refuse("'startweights' must be NULL, numbers, or a list of weight matrices.")
  }
  if (is.list(startweights)) check_layer_shapes(startweights, sizes)
  flat
}

# Another network's matrices would otherwise be poured into this one's, out of place.
check_layer_shapes <- function(matrices, sizes) {
  given <- rapply(matrices, function(x) paste(dim(x), collapse = " x "), how = "unlist")
  needed <- paste(sizes[-length(sizes)] + 1L, "x", sizes[-1L])
  wrong <- which(nzchar(given) & given != rep_len(needed, length(given)))
  if (length(wrong)) {
    refuse(
      "'startweights' has a %s matrix out of place: this network's layers are %s.",
      given[wrong[1L]], toString(needed, width = 300)
    )
  }
}

thread_count <- function(threads) {
  if (!is.null(threads)) {
    if (check_count(threads, "threads") > 256) refuse("'threads' must be at most 256.")
    return(threads)
  }
  is_limited <- !tolower(Sys.getenv("_R_CHECK_LIMIT_CORES_")) %in% c("", "false")
  min(.Call(c_default_threads), if (is_limited) 2)
}

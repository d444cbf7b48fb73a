# Checks of an argument's type and length. The core checks the ranges.

refuse <- function(format, ...) {
  stop(sprintf(format, ...), call. = FALSE)
}

warn <- function(format, ...) {
  warning(sprintf(format, ...), call. = FALSE)
}

quoted <- function(names, mark = "'") {
  toString(paste0(mark, names, mark), width = 300)
}

# TRUE and FALSE count as 1 and 0, as they do in neuralnet.
is_numeric <- function(values) {
  is.numeric(values) || is.logical(values)
}

is_number <- function(value) {
  is_numeric(value) && length(value) == 1L && !is.na(value)
}

is_string <- function(value) {
  is.character(value) && length(value) == 1L && !is.na(value)
}

# A value from a grid of settings comes as a factor, as text, or in a list or data frame of its own.
unwrapped <- function(value) {
  if (is.list(value) && length(value) == 1L) value <- value[[1L]]
  if (is.factor(value)) as.character(value) else value
}

check_number <- function(value, name) {
  if (!is.numeric(value)) value <- unwrapped(value)
  if (is.character(value)) value <- suppressWarnings(as.double(value))
  if (!is_number(value)) refuse("'%s' must be a single number.", name)
  as.double(value)
}

check_count <- function(value, name) {
  if (!is_number(value) || value < 1 || value != trunc(value)) {
    refuse("'%s' must be a whole number of at least 1.", name)
  }
  as.double(value)
}

check_numbers <- function(values, name) {
  if (!is_numeric(values)) refuse("'%s' must be numeric.", name)
  as.double(values)
}

# What `if` takes for true or false passes, as in neuralnet.
check_flag <- function(value, name) {
  flag <- if (is.atomic(value) && length(value) == 1L) as.logical(value) else NA
  if (is.na(flag)) refuse("'%s' must be TRUE or FALSE.", name)
  flag
}

no_other_arguments <- function(...) {
  if (...length()) refuse("Unknown argument(s): %s.", quoted(argument_names(...)))
}

# Their names, or their code where they have none. Nothing is evaluated.
argument_names <- function(...) {
  code <- as.list(substitute(list(...)))[-1L]
  names <- names(code) %||% character(length(code))
  ifelse(nzchar(names), names, vapply(code, function(x) deparse(x, nlines = 1L), ""))
}

check_choice <- function(value, name, choices) {
  value <- unwrapped(value)
  if (!is_string(value) || !any(value == choices)) {
    refuse("'%s' must be one of %s.", name, quoted(choices, "\""))
  }
  value[[1L]]
}

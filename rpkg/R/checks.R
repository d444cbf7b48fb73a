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

is_number <- function(value) {
  is.numeric(value) && length(value) == 1L && !is.na(value)
}

is_string <- function(value) {
  is.character(value) && length(value) == 1L && !is.na(value)
}

check_number <- function(value, name) {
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
  if (!is.numeric(values)) refuse("'%s' must be numeric.", name)
  as.double(values)
}

# 0 and 1 pass, as they do in neuralnet.
check_flag <- function(value, name) {
  is_scalar <- (is.logical(value) || is.numeric(value)) && length(value) == 1L && !is.na(value)
  if (!is_scalar || (value != 0 && value != 1)) refuse("'%s' must be TRUE or FALSE.", name)
  value == 1
}

# Factors pass, since expand.grid() makes them of a grid's strings.
check_choice <- function(value, name, choices) {
  if (is.factor(value)) value <- as.character(value)
  if (!is_string(value) || !any(value == choices)) {
    refuse("'%s' must be one of %s.", name, quoted(choices, "\""))
  }
  value[[1L]]
}

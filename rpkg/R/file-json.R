# The model file's values in JSON: exact floats out, and checked fields in.

special_floats <- c("NaN" = NaN, "Inf" = Inf, "-Inf" = -Inf)

json_float <- function(values) {
  # Unlike format(), sprintf() ignores options(OutDec).
  text <- sprintf("%.17g", as.double(values))
  text[text == "-0"] <- "-0.0"
  text[text == "NA"] <- "NaN"
  structure(ifelse(is.finite(values), text, paste0("\"", text, "\"")), class = "json")
}

json_floats <- function(values) {
  structure(paste0("[", paste(json_float(values), collapse = ", "), "]"), class = "json")
}

damaged <- function(format, ...) {
  stop(errorCondition(sprintf(format, ...), class = "neuralnetc_damaged_model"))
}

is_array <- function(value) {
  is.list(value) && is.null(names(value))
}

# Readers take a parsed value, and give what it means or NULL.
a_string <- function(value) {
  if (is_string(value)) value
}

one_of <- function(choices) {
  function(value) if (is_string(value) && value %in% choices) value
}

a_float <- function(value) {
  if (is_number(value)) {
    as.double(value)
  } else if (is_string(value) && value %in% names(special_floats)) {
    special_floats[[value]]
  }
}

a_count <- function(value) {
  if (is_number(value) && is.finite(value) && value >= 1 && value == trunc(value)) as.double(value)
}

an_object <- function(value) {
  if (is.list(value) && !is.null(names(value))) value
}

list_of <- function(read, least = 0L) {
  function(value) {
    items <- if (is_array(value) && length(value) >= least) lapply(value, read)
    if (!any(vapply(items, is.null, NA))) items
  }
}

vector_of <- function(read, least = 0L) {
  function(value) {
    items <- list_of(read, least)(value)
    if (!is.null(items)) unlist(items) %||% numeric()
  }
}

distinct_strings <- function(value) {
  strings <- vector_of(a_string, 1L)(value)
  if (!anyDuplicated(strings)) strings
}

field <- function(object, key, read, nullable = FALSE) {
  if (!key %in% names(object)) damaged("'%s' is missing", key)
  if (nullable && is.null(object[[key]])) {
    return(NULL)
  }
  read(object[[key]]) %||% damaged("'%s' has a value that it cannot have", key)
}

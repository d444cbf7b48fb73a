# One representation of text and of number types, whatever the locale, options or source.

# Valid UTF-8, marked as such. Undeclared bytes that are not UTF-8 are taken for Latin-1.
as_text <- function(x) {
  x <- as.character(x)
  if (l10n_info()[["UTF-8"]] || is_ascii_locale()) {
    undeclared <- which(Encoding(x) != "latin1")
    if (length(undeclared)) {
      Encoding(x[undeclared]) <- c("latin1", "UTF-8")[1L + validUTF8(x[undeclared])]
    }
  }
  enc2utf8(x)
}

is_ascii_locale <- function() {
  Sys.getlocale("LC_CTYPE") %in% c("C", "POSIX")
}

match_text <- function(x, table) {
  positions <- match(x, table)
  if (anyNA(positions)) {
    others <- which(is.na(positions))
    positions[others] <- match(as_text(x[others]), as_text(table))
  }
  positions
}

# Names as code spells them. In an ASCII locale, symbols hold undeclared bytes.
symbol_text <- function(names) {
  names <- as_text(names)
  if (!l10n_info()[["UTF-8"]] && is_ascii_locale() && length(names)) Encoding(names) <- "unknown"
  names
}

# factor(), paste() and deparse() print numbers by these options.
with_plain_numbers <- function(code) {
  old <- options(OutDec = ".", scipen = 0L)
  on.exit(options(old))
  code
}

# Frees a column from classes whose methods may not be loaded.
bare_column <- function(value, name) {
  if (inherits(value, "haven_labelled")) {
    return(as.vector(unclass(value)))
  }
  if (!inherits(value, "integer64")) {
    return(value)
  }
  if (!requireNamespace("bit64", quietly = TRUE)) {
    refuse("'%s' holds 64-bit integers. Install the package bit64 to read them.", name)
  }
  # Larger ones stay as they are, for factor() to tell apart.
  rounded <- suppressWarnings(as.double(value))
  if (any(abs(rounded) >= 1e15, na.rm = TRUE)) {
    return(value)
  }
  attributes(rounded) <- attributes(unclass(value))
  rounded
}

clean_column <- function(value, name) {
  if (is.object(value)) value <- bare_column(value, name)
  if (is.factor(value)) {
    levels(value) <- as_text(levels(value))
  } else if (is.character(value)) {
    distinct <- unique(as.vector(value))
    cleaned <- as_text(distinct)
    if (!identical(cleaned, distinct)) value[] <- cleaned[match(value, distinct)]
  }
  value
}

# The columns that a coding reads, as a data frame.
source_columns <- function(data, sources, positions = match_text(sources, names(data))) {
  columns <- stats::setNames(.subset(data, positions), sources)
  for (j in which(!vapply(columns, is_plain_number, NA))) {
    columns[[j]] <- clean_column(columns[[j]], sources[j])
  }
  as_frame(columns, .row_names_info(data, 0L))
}

as_frame <- function(columns, row_names) {
  attributes(columns) <- list(names = names(columns), row.names = row_names, class = "data.frame")
  columns
}

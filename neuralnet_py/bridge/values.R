# Builds R's columns and data frames from the arrays that Python sends.

with_na <- function(values, missing) replace(values, missing, NA)

# pandas numbers categories from 0, and marks a missing value with -1.
factor_from_codes <- function(codes, levels, ordered) {
  class <- c(if (ordered) "ordered", "factor")
  structure(with_na(codes + 1L, codes < 0), levels = as.character(levels), class = class)
}

frame_from_columns <- function(columns, names, rows, row_names) {
  frame <- list2DF(stats::setNames(columns, names), rows)
  row.names(frame) <- row_names
  frame
}

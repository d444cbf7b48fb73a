# Chooses the rows to train on, as model.frame() does.

# `values` are the formula's variables on all rows. Gives those `values` and the `data` on the rows
# in use, the `rows`' numbers, and what `na.action` recorded.
select_rows <- function(values, data, subset, na.action) {
  rows <- seq_len(.row_names_info(data, 2L))
  if (!is.null(subset)) {
    rows <- subset_rows(subset, data)
    data <- data[rows, , drop = FALSE]
    values <- lapply(values, take_rows, rows)
  }
  check_not_all_missing(values)
  if (is.null(na.action)) {
    return(list(values = values, data = data, rows = rows))
  }
  if (!is.function(na.action) && !is_string(na.action)) {
    refuse("'na.action' must be a function such as na.omit, or its name.")
  }
  row_names <- attr(data, "row.names") # row.names() would turn each number into text
  frame <- match.fun(na.action)(as_frame(values, row_names))
  kept <- if (is.data.frame(frame)) match(attr(frame, "row.names"), row_names)
  if (length(frame) != length(values) || is.null(kept) || anyNA(kept)) {
    refuse("'na.action' must return the data frame that it gets, or some of its rows.")
  }
  if (length(kept) == 0L) refuse("Every row of 'data' has a missing value.")
  if (!identical(kept, seq_along(rows))) data <- data[kept, , drop = FALSE]
  list(values = as.list(frame), data = data, rows = rows[kept], na.action = stats::na.action(frame))
}

take_rows <- function(value, rows) {
  if (is.matrix(value)) value[rows, , drop = FALSE] else value[rows]
}

subset_rows <- function(subset, data) {
  count <- nrow(data)
  rows <- if (is.logical(subset) && length(subset) %in% c(1L, count)) {
    which(rep_len(subset, count))
  } else if (is.character(subset)) {
    match(subset, row.names(data))
  } else if (is.numeric(subset) && (isTRUE(all(subset >= 0)) || isTRUE(all(subset <= 0)))) {
    seq_len(count)[subset]
  } else {
    NA
  }
  if (anyNA(rows)) {
    refuse("'subset' must be TRUE or FALSE for each of the %d rows, or name rows of 'data'.", count)
  }
  if (length(rows) == 0L) refuse("'subset' leaves no rows.")
  rows
}

# Leaving rows out would not help here.
check_not_all_missing <- function(values) {
  for (j in seq_along(values)) {
    value <- values[[j]]
    if (!anyNA(value[1L]) || length(value) == 0L || NROW(value) == 1L || !all(is.na(value))) next
    if (is.double(value) && all(is.nan(value))) {
      refuse(
        "'%s' is NaN in every row, as a constant column is after scale(). Leave it out.",
        names(values)[j]
      )
    }
    refuse(
      "'%s' is missing in every row. Leave it out or, if it uses mean() or the like, %s",
      names(values)[j], "give that na.rm = TRUE."
    )
  }
}

# `rows` are the numbers that the matrix's rows have in the user's data.
check_finite <- function(matrix, names, rows = seq_len(nrow(matrix))) {
  found <- .Call(c_find_non_finite, as_doubles(matrix))
  if (!is.null(found)) refuse_value(names[found[2L]], matrix[found[1L], found[2L]], rows[found[1L]])
}

check_no_missing <- function(values, name, rows) {
  if (anyNA(values)) refuse_value(name, NA, rows[which.max(is.na(values))])
}

refuse_value <- function(column, value, row) {
  refuse(
    "Column '%s' of 'data' has %s in row %.0f. Fill in such values, or leave their rows out%s.",
    column, format(value), row, if (is.na(value)) " with na.action = na.omit" else ""
  )
}

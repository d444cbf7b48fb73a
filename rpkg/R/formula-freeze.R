# Makes a transform mean on new data what it meant in training.

# Replaces what is computed from a whole column, such as mean(a) or the centre of scale(a), and what
# comes from the workspace, by its value.
freeze <- function(code, data, env) {
  if (!is.language(code) || (is.name(code) && as.character(code) %in% c("", names(data)))) {
    return(code)
  }
  value <- tryCatch(suppressWarnings(eval(code, data, env)), error = function(error) NULL)
  is_per_row <- NROW(value) == nrow(data) && any(all.vars(code) %in% names(data))
  if (!is.null(value) && is.atomic(value) && !is_per_row) {
    return(value)
  }
  if (is.name(code) || is_call_to(code, "function")) {
    return(code)
  }
  code <- as.call(c(code[[1L]], lapply(as.list(code)[-1L], freeze, data, env)))
  stats::makepredictcall(value, code)
}

# What freezing cannot mend, such as rank(a) or d$a, gives another value for a row on its own.
check_rowwise <- function(variable, value, data, env) {
  columns <- data[intersect(all.vars(variable$code), names(data))]
  whole <- as.matrix(code_variable(variable, value))
  agrees <- function(row) {
    alone <- evaluate_variable(variable$code, "", columns[row, , drop = FALSE], env, "data")
    isTRUE(all.equal(c(code_variable(variable, alone)), whole[row, ]))
  }
  # The extremes bring in a rare level, which evenly spaced rows would miss.
  extremes <- c(which.min(whole[, 1L]), which.max(whole[, 1L]))
  rows <- unique(c(round(seq(1, nrow(data), length.out = 4L)), extremes))
  if (!tryCatch(suppressWarnings(all(vapply(rows, agrees, NA))), error = function(error) FALSE)) {
    refuse(
      "The predictor '%s' cannot be computed from one row of 'data' alone. %s",
      variable$name, "Make it a column of 'data'."
    )
  }
}

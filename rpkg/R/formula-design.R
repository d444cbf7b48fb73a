# From a formula and data to what a network trains on.

# Gives `response` and `predictors`, and for the rows in use their `data`, `weights` and numbers
# (`rows`). `na.action` records those left out. As in lm(), variables are computed on all rows.
build_design <- function(formula, data, subset = NULL, na.action = NULL, weights = NULL,
                         keep_levels = FALSE) {
  if (!is.null(weights) && (!is.atomic(weights) || length(weights) != nrow(data))) {
    refuse("'weights' must have a number for each of the %d rows of 'data'.", nrow(data))
  }
  row_names <- c(NA, -.row_names_info(data, 2L))
  table <- as_frame(`names<-`(unclass(data), symbol_text(names(data))), row_names)
  predictors <- with_plain_numbers(read_predictors(formula, table))
  response <- read_response(formula[[2L]], table, environment(formula))
  if (anyDuplicated.default(names(table))) {
    check_unique_columns(table, c(all.vars(formula[[2L]]), predictors$sources), formula)
  }
  for (name in names(response$values)[names(response$values) %in% names(predictors$values)]) {
    warn("The response '%s' is among the predictors too, so the network can copy it.", name)
  }

  values <- c(response$values, predictors$values)
  if (!is.null(weights)) values <- c(values, list(weights = bare_column(weights, "weights")))
  design <- select_rows(values, data, subset, na.action)
  outputs <- seq_along(response$values)
  response$values <- design$values[outputs]
  predictors$values <- design$values[length(outputs) + seq_along(predictors$values)]
  if (!is.null(weights)) design$weights <- design$values[[length(values)]]
  design$values <- NULL
  design$response <- build_response(response, design$data, design$rows)
  design$predictors <- build_predictors(predictors, design$data, design$rows, keep_levels)
  design
}

# neuralnet takes the first of several columns that the formula names.
check_unique_columns <- function(data, used, formula) {
  names <- names(data)
  later <- which(duplicated(names) & names %in% used)
  is_same <- mapply(identical, .subset(data, later), .subset(data, names[later]))
  repeated <- unique(names[later[!as.logical(is_same)]])
  problem <- sprintf("'data' has several columns named %s.", quoted(repeated))
  if (!all(repeated %in% all.vars(formula))) refuse("%s", problem)
  if (length(repeated)) warn("%s The first is used.", problem)
}

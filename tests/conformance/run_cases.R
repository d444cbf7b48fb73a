# Runs calls in the R package, for test_calls.py: Rscript run_cases.R CASES TABLES RESULTS
library(neuralnetc)
paths <- commandArgs(trailingOnly = TRUE)
read <- function(path) jsonlite::read_json(path, simplifyVector = TRUE, simplifyDataFrame = FALSE)

as_column <- function(column, rows) {
  if (is.list(column)) {
    values <- column$values
    column <- switch(column$type,
      factor = factor(values, column$levels),
      date = as.Date(values),
      number = as.double(values)
    )
  }
  rep(column, length.out = rows)
}

tables <- lapply(read(paths[2]), function(table) {
  list2DF(lapply(table$columns, as_column, table$rows))
})

bytes <- function(values) jsonlite::base64_enc(writeBin(as.double(unlist(values)), raw()))

describe <- function(fit, newdata) {
  table <- runs(fit)
  weights <- unlist(table$weights)
  result <- list(
    inputs = I(fit$model.list$variables), outputs = I(fit$model.list$response),
    outcomes = I(table$outcome), in_neuralnet = attr(fit, "training")$in_neuralnet,
    covariate = bytes(fit$covariate), response = bytes(fit$response),
    figures = bytes(table[c("steps", "error", "reached.threshold")]),
    weights = bytes(replace(weights, is.na(weights) & !is.nan(weights), 0)),
    search = bytes(fit$cv$table[c("decay", "loss", "standard.error")])
  )
  if (length(fit$weights)) result$predictions <- bytes(predict(fit))
  if (!is.null(newdata)) {
    result$coded <- bytes(suppressWarnings(predict(fit, newdata, all.units = TRUE))[[1]])
  }
  result
}

run_case <- function(case) {
  data <- tables[[case$data]]
  arguments <- lapply(case$arguments, function(value) {
    if (is.list(value) && identical(names(value), "column")) data[[value$column]] else value
  })
  if (identical(arguments$na.action, "omit")) arguments$na.action <- na.omit
  warnings <- character()
  note <- function(warning) {
    # R's own, such as "NaNs produced", come with a call.
    if (is.null(conditionCall(warning))) warnings <<- c(warnings, conditionMessage(warning))
    invokeRestart("muffleWarning")
  }
  set.seed(1)
  fit <- tryCatch(
    withCallingHandlers(do.call(case$call, c(list(case$formula, data), arguments)), warning = note),
    error = identity
  )
  if (inherits(fit, "error")) {
    return(list(error = conditionMessage(fit)))
  }
  c(describe(fit, if (!is.null(case$newdata)) tables[[case$newdata]]), list(warnings = I(warnings)))
}

jsonlite::write_json(lapply(read(paths[1]), run_case), paths[3], auto_unbox = TRUE)

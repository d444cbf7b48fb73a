# Reads each model in a folder for test_model_files.py, predicts from it, and writes it again.
library(neuralnetc)

script <- sub("--file=", "", grep("--file=", commandArgs(), value = TRUE))
stored_data <- function(path) {
  data <- read.csv(file.path(dirname(script), "data.csv"), encoding = "UTF-8")
  data$day <- as.Date(data$day)
  data$time <- as.POSIXct(data$time, tz = if (grepl("naive", basename(path))) "" else "UTC")
  data
}

examine <- function(path) {
  beside <- function(suffix) sub("json$", suffix, path)
  fit <- read_model(path)
  write_model(fit, beside("copy"))
  utils::capture.output(print(fit))
  found <- list(outcomes = runs(fit)$outcome)
  if (length(fit$weights) && !startsWith(basename(path), "edit")) {
    has_data <- file.exists(beside("data"))
    data <- if (has_data) list2DF(jsonlite::read_json(beside("data"), TRUE)) else stored_data(path)
    found$outputs <- predict(fit, data)
    classes <- predict(fit, data, type = "class")
    if (is.factor(classes)) found$classes <- as.character(classes)
  }
  found
}

for (path in list.files(commandArgs(TRUE), "json$", full.names = TRUE)) {
  found <- tryCatch(examine(path), error = function(error) {
    list(error = jsonlite::unbox(conditionMessage(error)))
  })
  jsonlite::write_json(found, sub("json$", "found", path), digits = I(17))
}

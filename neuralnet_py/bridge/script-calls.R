# Reads the records that script-profile.R saved.

# A path is NULL where that run of the script never made the call.
compare_records <- function(expected_path, actual_path) {
  expected <- if (!is.null(expected_path)) readRDS(expected_path)
  actual <- if (!is.null(actual_path)) readRDS(actual_path)
  fields <- c(promised_fields, "predict", ".Random.seed")
  differences <- fields[!agreement(expected$results, actual$results, fields)]
  numbers <- function(record) {
    lapply(record$results[setdiff(differences, "model.list")], function(x) unname(unlist(x)))
  }
  list(
    label = c(expected$label, actual$label)[[1]],
    differences = differences,
    only_in_names = same_bytes(numbers(expected), numbers(actual)),
    neuralnet_failure = expected$failure,
    our_failure = actual$failure,
    neuralnet_seconds = sum(expected$seconds),
    our_seconds = sum(actual$seconds)
  )
}

# Rscript script-calls.R oracle.R FILE: replaces each pair of paths in the JSON file by what those
# records of script-profile.R have to say.
arguments <- commandArgs(TRUE)
oracle <- new.env(parent = baseenv())
sys.source(arguments[[1]], oracle)

# A path is NULL where that run of the script never made the call.
compare_records <- function(expected_path, actual_path) {
  expected <- if (!is.null(expected_path)) readRDS(expected_path)
  actual <- if (!is.null(actual_path)) readRDS(actual_path)
  fields <- c(oracle$promised_fields, "predict", ".Random.seed")
  differences <- fields[!oracle$agreement(expected$results, actual$results, fields)]
  numbers <- function(record) {
    lapply(record$results[setdiff(differences, "model.list")], function(x) unname(unlist(x)))
  }
  list(
    label = c(expected$label, actual$label)[[1]],
    differences = as.list(differences),
    only_in_names = oracle$same_bytes(numbers(expected), numbers(actual)),
    neuralnet_failure = expected$failure,
    our_failure = actual$failure,
    neuralnet_seconds = sum(expected$seconds),
    our_seconds = sum(actual$seconds)
  )
}

pairs <- jsonlite::read_json(arguments[[2]])
found <- lapply(pairs, function(pair) compare_records(pair[[1]], pair[[2]]))
jsonlite::write_json(found, arguments[[2]], auto_unbox = TRUE, null = "null", digits = NA)

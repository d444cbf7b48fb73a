# What the core offers.

algorithms <- function() {
  describe <- function(algorithm) {
    options <- .Call(c_algorithm_options, algorithm)
    list2DF(list(
      algorithm = rep(algorithm, length(options)),
      option = vapply(options, `[[`, "", "name"),
      default = lapply(options, function(x) if (length(x$choices)) x$choices[1L] else x$initial),
      choices = lapply(options, `[[`, "choices"),
      help = vapply(options, `[[`, "", "help")
    ))
  }
  do.call(rbind, lapply(.Call(c_core_names)$algorithms, describe))
}

kernels <- function() {
  .Call(c_core_names)$kernels
}

# Brings the record of a fit that version 0.1.0 saved up to date.

upgrade_fit <- function(fit) {
  training <- attr(fit, "training")
  training$runs <- lapply(training$runs, upgrade_run)
  usable <- which(reported(training$runs, "usable"))
  for (name in intersect(c("aic", "bic"), rownames(fit$result.matrix))) {
    for (i in seq_along(usable)) {
      training$runs[[usable[i]]]$report[[name]] <- fit$result.matrix[name, ][i]
    }
  }
  training$settings <- upgrade_settings(training$settings)
  training$binary <- has_binary_targets(fit)
  training$version <- record_version
  structure(fit, training = training)
}

upgrade_run <- function(run) {
  run$report <- utils::modifyList(run$report, outcome_traits(run$report$outcome))
  run$report$cause <- if (isTRUE(run$report$stalled)) "stalled" else "none"
  if (!is.null(run$trace)) {
    attr(run$trace, "columns") <- c(
      "step", "error", "reached_threshold", "slope", "rejections", "shocks", "clamped_pivots"
    )
  }
  run
}

# What an algorithm ignored then would be refused now.
upgrade_settings <- function(settings) {
  takes_rate <- isTRUE(settings$algorithm %in% c("backprop", "jacobs", "shocking"))
  settings[c(if (takes_rate) c("limit", "factor") else "learningrate", "track_lowest")] <- NULL
  names(settings) <- sub("^(limit|factor)$", "learningrate.\\1", names(settings))
  settings$trace <- as.double(settings$trace %||% 0)
  settings
}

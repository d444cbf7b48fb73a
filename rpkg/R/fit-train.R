# Drives the core. A run is a list of `report`, `start`, `weights`, `state` and `trace`.

# Trains the runs of `training` that can go on or, if it has none yet, new ones.
train_fit <- function(fit, training, startweights, threads, future) {
  threads <- thread_count(threads)
  job <- training_job(fit, training)
  trainer <- open_trainer(job)
  on.exit(.Call(c_trainer_close, trainer))
  training$layout <- .Call(c_trainer_layout, trainer)
  is_distributed <- check_flag(future, "future")
  if (is_distributed) check_future(training$lifesign)
  runs <- training$runs %||% new_runs(trainer, startweights, training$layout)
  open <- which(vapply(runs, can_go_on, NA))
  runs[open] <- if (is_distributed) {
    train_in_futures(job, runs[open], threads)
  } else if (training$lifesign$level == "none") {
    train_runs(trainer, runs[open], threads)
  } else {
    lapply(open, function(i) train_with_lifesign(trainer, runs[[i]], i, training, threads))
  }
  training$runs <- runs
  finish_fit(fit, training, trainer, job$functions$hidden)
}

training_job <- function(fit, training) {
  targets <- as_doubles(fit$response)
  check_finite(targets, colnames(targets))
  check_finite(fit$covariate, fit$model.list$variables)
  if (attr(fit$err.fct, "type") == "ce" && any(targets != 0 & targets != 1)) {
    refuse("Error function 'ce' only implemented for binary response. Choose another 'err.fct'.")
  }
  list(
    inputs = fit$covariate, targets = targets, settings = training$settings,
    shape = training$shape, functions = core_functions(fit)
  )
}

open_trainer <- function(job) {
  .Call(c_trainer_open, job, exp_is_linear())
}

new_runs <- function(trainer, startweights, layout) {
  startweights <- flat_startweights(startweights, layout$sizes)
  starts <- .Call(c_trainer_starts, trainer, as.double(startweights))
  count <- ncol(starts$weights)
  if (!is.null(startweights) && starts$covered < count) {
    warn(
      "'startweights' covers %d of %d repetitions, so the others start at random. %s",
      starts$covered, count, "Give weights for each, or lower 'rep'."
    )
  }
  # neuralnet reports integer start weights as integers.
  keeps_integers <- is.integer(startweights) && length(layout$fixed) == 0L
  lapply(seq_len(count), function(i) {
    start <- starts$weights[, i]
    list(start = if (keeps_integers && i <= starts$covered) as.integer(start) else start)
  })
}

can_go_on <- function(run) {
  is.null(run$report) || run$report$outcome == "stepmax"
}

load_runs <- function(trainer, runs) {
  starts <- lapply(runs, function(run) as.double(run$start))
  .Call(c_trainer_load, trainer, starts, lapply(runs, `[[`, "state"))
}

collect_runs <- function(trainer, runs) {
  ended <- .Call(c_trainer_runs, trainer)
  for (i in seq_along(runs)) ended[[i]]$start <- runs[[i]]$start
  ended
}

train_runs <- function(trainer, runs, threads) {
  if (length(runs) == 0L) {
    return(runs)
  }
  load_runs(trainer, runs)
  .Call(c_trainer_advance, trainer, Inf, threads)
  collect_runs(trainer, runs)
}

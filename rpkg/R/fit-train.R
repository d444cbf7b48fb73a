# Drives the core.

# Trains the fit's runs that can go on or, if it has none yet, new ones.
train_fit <- function(fit, startweights, threads, future) {
  training <- attr(fit, "training")
  threads <- thread_count(threads)
  is_distributed <- check_flag(future, "future")
  if (is_distributed) check_future(training$lifesign)
  job <- training_job(fit)
  trainer <- open_trainer(job)
  on.exit(.Call(c_trainer_close, trainer))
  training$layout <- .Call(c_trainer_layout, trainer)
  runs <- training$runs %||% new_runs(trainer, startweights, training$layout)
  if (is.null(training$held_out) && !is.null(training$share)) {
    job$held_out <- .Call(c_trainer_hold_out, trainer, training$share, stats::rnorm(1L))
    training$held_out <- job$held_out
  }
  training[c("binary", "in_neuralnet")] <- .Call(c_trainer_traits, trainer)
  training$multilabel <- if (training$binary && has_overlapping_labels(fit)) TRUE
  open <- which(vapply(runs, function(run) run$report$resumable %||% TRUE, NA))
  runs[open] <- if (is_distributed) {
    train_in_futures(job, runs[open], threads)
  } else if (training$lifesign$level == "none") {
    train_runs(trainer, runs[open], threads)
  } else {
    lapply(open, function(i) train_with_lifesign(trainer, runs[[i]], i, training, threads))
  }
  outputs <- lapply(runs[reported(runs, "usable")], `[[`, "outputs")
  training$runs <- lapply(runs, `[[<-`, "outputs", NULL)
  if (length(outputs) < length(runs) || any(reported(runs, "cause") != "none")) warn_of_runs(runs)
  as_fit(fit, training, outputs, job$functions)
}

warn_of_runs <- function(runs) {
  names <- .Call(c_core_names)
  texts <- .Call(
    c_word_warnings, match(reported(runs, "outcome"), names$outcomes) - 1L,
    match(reported(runs, "cause"), names$causes, nomatch = 1L) - 1L,
    reported(runs, "steps"), reported(runs, "reached.threshold")
  )
  for (text in texts[nzchar(texts)]) warn("%s", text)
}

training_job <- function(fit) {
  training <- attr(fit, "training")
  list(
    inputs = fit$covariate, targets = as_doubles(fit$response),
    case_weights = training$case_weights, held_out = training$held_out,
    settings = training$settings, track_lowest = !identical(training$lifesign$level, "none"),
    shape = training$shape, functions = core_functions(fit)
  )
}

open_trainer <- function(job) {
  .Call(c_trainer_open, job, host_findings())
}

with_trainer <- function(job, use) {
  trainer <- open_trainer(job)
  on.exit(.Call(c_trainer_close, trainer))
  use(trainer)
}

# A job that only evaluates given weights, for which any algorithm will do.
evaluation_job <- function(job, shape) {
  job$settings <- list(algorithm = "rprop+")
  job$shape <- shape
  job
}

# Gives the runs back, with the starts that their draws became.
load_runs <- function(trainer, runs) {
  starts <- .Call(c_trainer_load, trainer, runs)
  for (i in seq_along(runs)) {
    runs[[i]] <- list(start = if (isTRUE(runs[[i]]$is_drawn)) starts[[i]] else runs[[i]]$start)
  }
  runs
}

collect_runs <- function(trainer, loaded) {
  runs <- .Call(c_trainer_runs, trainer)
  for (i in seq_along(runs)) runs[[i]] <- c(runs[[i]], loaded[[i]])
  runs
}

train_runs <- function(trainer, runs, threads) {
  if (length(runs) == 0L) {
    return(runs)
  }
  loaded <- load_runs(trainer, runs)
  .Call(c_trainer_advance, trainer, Inf, threads)
  collect_runs(trainer, loaded)
}

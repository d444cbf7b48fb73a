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
  training$binary <- has_binary_targets(fit)
  runs <- training$runs %||% new_runs(trainer, startweights, training$layout)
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
  warn_of_runs(runs)
  warn_of_quality(
    reported(usable_runs(training), "saturated") %in% TRUE, training$layout$targets_out_of_range
  )
  as_fit(fit, training, outputs)
}

training_job <- function(fit) {
  training <- attr(fit, "training")
  targets <- as_doubles(fit$response)
  if (attr(fit$err.fct, "type") == "ce" && any(targets != 0 & targets != 1)) {
    refuse("Error function 'ce' only implemented for binary response. Choose another 'err.fct'.")
  }
  list(
    inputs = fit$covariate, targets = targets, settings = training$settings,
    track_lowest = !identical(training$lifesign$level, "none"),
    shape = training$shape, functions = core_functions(fit)
  )
}

open_trainer <- function(job) {
  .Call(c_trainer_open, job, exp_is_linear())
}

with_trainer <- function(job, use) {
  trainer <- open_trainer(job)
  on.exit(.Call(c_trainer_close, trainer))
  use(trainer)
}

load_runs <- function(trainer, runs) {
  starts <- lapply(runs, function(run) as.double(run$start))
  .Call(c_trainer_load, trainer, starts, lapply(runs, `[[`, "state"))
}

collect_runs <- function(trainer, runs) {
  Map(.Call(c_trainer_runs, trainer), runs, f = function(ended, run) {
    ended$start <- run$start
    ended$report <- utils::modifyList(ended$report, outcome_traits(ended$report$outcome))
    if (ended$report$usable) {
      described <- .Call(c_trainer_errors, trainer, ended$weights)
      ended$report[c("aic", "bic", "saturated")] <- described[c("aic", "bic", "saturated")]
    }
    ended
  })
}

train_runs <- function(trainer, runs, threads) {
  if (length(runs) == 0L) {
    return(runs)
  }
  load_runs(trainer, runs)
  .Call(c_trainer_advance, trainer, Inf, threads)
  collect_runs(trainer, runs)
}

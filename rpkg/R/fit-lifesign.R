# Progress messages, laid out as neuralnet's are.

lifesign_settings <- function(args) {
  level <- check_choice(args$lifesign, "lifesign", c("none", "minimal", "full"))
  # As in neuralnet, it is read only where it is needed.
  step <- if (level == "full") ceiling(abs(check_number(args$lifesign.step, "lifesign.step")))
  if (isTRUE(step == 0)) refuse("'lifesign.step' must not be 0 with lifesign = \"full\".")
  c(list(level = level, step = step), mget(c("hidden", "threshold", "stepmax", "rep"), args))
}

train_with_lifesign <- function(trainer, run, index, training, threads) {
  sign <- training$lifesign
  began <- Sys.time()
  heading <- paste0(
    "hidden: ", toString(sign$hidden), "    thresh: ", sign$threshold,
    "    rep: ", spaces(nchar(sign$rep) - nchar(index)), index, "/", sign$rep, "    steps: "
  )
  say(heading)
  width <- max(nchar(sign$stepmax), nchar("stepmax"))
  loaded <- load_runs(trainer, list(run))
  report <- .Call(c_trainer_advance, trainer, 0, threads) # a resumed run has taken steps already
  repeat {
    stride <- if (sign$level == "full") sign$step - report$steps %% sign$step else Inf
    report <- .Call(c_trainer_advance, trainer, stride, threads)
    if (report$outcome != "running") break
    say(
      sprintf("%*s", width, report$steps), "\tmin thresh: ", report$lowest.threshold, "\n",
      spaces(nchar(heading))
    )
  }
  run <- collect_runs(trainer, loaded)[[1L]]
  report <- run$report
  if (report$usable) {
    steps <- if (report$steps <= .Machine$integer.max) as.integer(report$steps) else report$steps
    say(spaces(width - nchar(steps)), steps)
    say_figure("error", report$error)
    if (training$likelihood) {
      say_figure("aic", report$aic)
      say_figure("bic", report$bic)
    }
    elapsed <- round(difftime(Sys.time(), began), 2)
    message("\ttime: ", as.double(elapsed), " ", units(elapsed))
  } else {
    message(report$outcome, "\tmin thresh: ", report$lowest.threshold)
  }
  run
}

say <- function(...) {
  message(..., appendLF = FALSE)
  utils::flush.console()
}

say_figure <- function(name, value) {
  shown <- round(value, 5)
  say("\t", name, ": ", shown, spaces(6 - nchar(shown) + nchar(round(value))))
}

spaces <- function(count) {
  strrep(" ", max(count, 0, na.rm = TRUE))
}

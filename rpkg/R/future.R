# Spreads repetitions over the workers of future's plan.

check_future <- function(lifesign) {
  if (!requireNamespace("future", quietly = TRUE)) {
    refuse("'future = TRUE' needs the future package: install.packages(\"future\").")
  }
  if (lifesign$level != "none") refuse("'lifesign' must be \"none\" with 'future = TRUE'.")
}

train_in_futures <- function(job, runs, threads) {
  workers <- min(future::nbrOfWorkers(), length(runs))
  shares <- split(runs, ceiling(seq_along(runs) * workers / length(runs)))
  shared <- list(
    job = job, threads = max(1, threads %/% max(1, workers)), matprod = getOption("matprod"),
    train_share = train_share
  )
  # Users' closures may read their workspace, which a worker lacks.
  used <- lapply(Filter(is.list, job$functions), function(custom) {
    future::getGlobalsAndPackages(quote(list(fun, slope)), environment(custom$value))
  })
  globals <- do.call(c, lapply(unname(used), function(found) as.list(found$globals)))
  futures <- lapply(shares, function(share) {
    future::future(
      do.call(.neuralnetc$train_share, .neuralnetc[names(.neuralnetc) != "train_share"]),
      globals = c(globals[!duplicated(names(globals))], .neuralnetc = list(c(shared, runs = list(share)))),
      packages = unlist(lapply(used, `[[`, "packages"))
    )
  })
  unlist(future::value(futures), recursive = FALSE, use.names = FALSE)
}

train_share <- function(job, runs, threads, matprod) {
  old <- options(matprod = matprod)
  on.exit(options(old))
  trainer <- open_trainer(job)
  on.exit(.Call(c_trainer_close, trainer), add = TRUE)
  train_runs(trainer, runs, threads)
}

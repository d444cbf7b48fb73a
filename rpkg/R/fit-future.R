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
  # Users' closures may read their workspace, which a worker lacks.
  used <- lapply(unname(Filter(is.function, job$functions)), function(custom) {
    future::getGlobalsAndPackages(quote(list(fun, slope)), environment(custom))
  })
  globals <- do.call(c, lapply(used, function(found) as.list(found$globals)))
  futures <- lapply(shares, function(share) {
    future::future(
      as.call(list(train_share, job, share, max(1, threads %/% workers), getOption("matprod"))),
      substitute = FALSE, globals = as.list(globals[!duplicated(names(globals))]),
      packages = unlist(lapply(used, `[[`, "packages"))
    )
  })
  unlist(future::value(futures), recursive = FALSE, use.names = FALSE)
}

train_share <- function(job, runs, threads, matprod) {
  old <- options(matprod = matprod)
  on.exit(options(old))
  with_trainer(job, function(trainer) train_runs(trainer, runs, threads))
}

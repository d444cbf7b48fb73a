# The startup profile of a script that is being compared, and of any R process that it starts.
# It puts one backend behind every neuralnet(), and saves what each call gave.
local({
  setting <- function(name) Sys.getenv(paste0("NEURALNET_PY_", name))
  own_profile <- Filter(file.exists, c(setting("PROFILE"), ".Rprofile", "~/.Rprofile"))
  if (length(own_profile)) source(own_profile[[1]])

  # A profile that calls use_backend() would have us compared with ourselves.
  if (isNamespaceLoaded("neuralnetc")) neuralnetc::use_backend(FALSE)
  backend <- getExportedValue(setting("BACKEND"), "neuralnet")
  is_real <- setting("BACKEND") == "neuralnet"
  predict_fit <- if (is_real) asNamespace("neuralnet")$predict.nn else stats::predict
  folder <- setting("RECORDS")
  count <- 0
  random_state <- function() globalenv()$.Random.seed
  # Both runs of a script that sets no seed must draw the same numbers.
  seed_if_unset <- function() if (is.null(random_state())) set.seed(1)

  # A formula or a function would drag its whole environment along.
  as_plain <- function(value) {
    if (is.language(value) || is.function(value)) deparse(value) else value
  }

  results_of <- function(fit) {
    predict <- function(i) try(predict_fit(fit, fit$covariate, rep = i), silent = TRUE)
    predictions <- lapply(lapply(seq_along(fit$weights), predict), unclass)
    fields <- Filter(Negate(is.function), unclass(fit))
    c(fields[names(fields) != "call"], list(predict = predictions, .Random.seed = random_state()))
  }

  record <- function(call, frame, caller) {
    arguments <- mget(names(call)[-1], frame)
    seed_if_unset()
    count <<- count + 1
    name <- sprintf("%.6f-%d-%d", as.double(Sys.time()), Sys.getpid(), count)
    save <- function(value, extension) {
      saveRDS(value, file.path(folder, paste0(name, extension)), compress = FALSE, version = 2)
    }
    save(list(random_state(), lapply(arguments, as_plain)), ".inputs")

    entry <- list(label = deparse(call, width.cutoff = 500, nlines = 1), failure = "interrupted")
    on.exit(save(entry, ".rds"))
    started <- Sys.time()
    fit <- withCallingHandlers(
      do.call(backend, arguments, quote = TRUE, envir = caller),
      error = function(condition) entry$failure <<- conditionMessage(condition)
    )
    entry$seconds <- as.double(Sys.time() - started, units = "secs")
    entry$failure <- NULL
    entry$results <- results_of(fit)
    fit$call <- call
    fit
  }

  intercept <- function(package, ...) {
    namespace <- asNamespace(package)
    recorded <- namespace$neuralnet
    body(recorded) <- bquote(.(record)(match.call(), environment(), parent.frame()))
    unlockBinding("neuralnet", namespace)
    namespace$neuralnet <- recorded
    lockBinding("neuralnet", namespace)
    attached <- paste0("package:", package)
    if (attached %in% search()) {
      detach(attached, character.only = TRUE, force = TRUE)
      attachNamespace(namespace)
    }
  }
  for (package in c("neuralnet", "neuralnetc")) {
    if (isNamespaceLoaded(package)) {
      intercept(package)
    } else {
      setHook(packageEvent(package, "onLoad"), intercept)
    }
  }
  seed_if_unset()
  # Many scripts begin by emptying the workspace, which holds the seed.
  invisible(addTaskCallback(function(...) {
    seed_if_unset()
    TRUE
  }))
})

.onLoad <- function(libname, pkgname) {
  serve_plain_fits()
  # Loading neuralnet registers its methods over ours.
  setHook(packageEvent("neuralnet", "onLoad"), function(...) serve_plain_fits())
  setHook(packageEvent("neuralnet", "attach"), function(...) tell_if_masked())
  # These take a second to load, so our models wait for them.
  once_loaded("parsnip", register_engine)
  once_loaded("mlr3", register_learners)
}

once_loaded <- function(package, register) {
  setHook(packageEvent(package, "onLoad"), function(...) register())
  if (isNamespaceLoaded(package)) register()
}

.onUnload <- function(libpath) {
  use_backend(FALSE)
}

# A fit that neuralnet could have made has the class "nn" alone, as scripts test for that. So each
# method of the subclass gets a twin for "nn", which passes neuralnet's own fits on.
serve_plain_fits <- function(package = topenv()) {
  methods <- getNamespaceInfo(package, "S3methods")
  is_served <- methods[, 2L] == "neuralnetc" & is.na(methods[, 4L]) # not pkg::generic
  for (generic in unlist(methods[is_served, 1L])) {
    registerS3method(generic, "nn", plain_fit_method(generic, package), package)
  }
}

plain_fit_method <- function(generic, package) {
  ours <- as.name(paste0(generic, ".neuralnetc"))
  fit <- as.name(names(formals(get(ours, package)))[1L])
  theirs <- if (generic %in% c("plot", "predict")) {
    bquote(neuralnet_method(.(generic))(.(fit), ...))
  } else {
    quote(NextMethod())
  }
  arguments <- stats::setNames(formals(function(x, ...) NULL), c(as.character(fit), "..."))
  # Under this name, loading neuralnet does not announce that its methods have taken over.
  scope <- structure(new.env(parent = package), name = "neuralnet")
  as.function(c(arguments, bquote(if (is_ours(.(fit))) .(ours)(.(fit), ...) else .(theirs))), scope)
}

neuralnet_method <- function(generic) {
  get(paste0(generic, ".nn"), asNamespace("neuralnet"))
}

# Some packages attach neuralnet unasked, which would change what a script's next line runs.
tell_if_masked <- function() {
  places <- match(c("package:neuralnet", "package:neuralnetc"), search())
  if (isTRUE(places[1L] < places[2L]) && is.null(backend$originals)) {
    message(
      "neuralnet is now attached in front of neuralnetc, so neuralnet() and compute() are its own.",
      " To undo that, call detach(\"package:neuralnet\") or use_backend()."
    )
  }
}

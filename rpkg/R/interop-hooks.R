.onLoad <- function(libname, pkgname) {
  # parsnip takes a second to load, so the engine waits for it.
  setHook(packageEvent("parsnip", "onLoad"), function(...) register_engine())
  if (isNamespaceLoaded("parsnip")) register_engine()
}

.onUnload <- function(libpath) {
  use_backend(FALSE)
}

# Puts this package's trainer behind neuralnet::neuralnet, for packages that call it by name.

backend <- new.env(parent = emptyenv())

use_backend <- function(on = TRUE) {
  was_on <- !is.null(backend$originals)
  if (check_flag(on, "on") != was_on) {
    # compute() goes too, as neuralnet's bypasses predict() methods.
    ours <- list(neuralnet = neuralnet, compute = compute)
    if (on) {
      backend$originals <- mget(names(ours), asNamespace("neuralnet"))
      backend$search <- search()
      replace_functions(backend$originals, ours)
    } else {
      replace_functions(ours, backend$originals)
      backend$originals <- NULL
      if (!identical(search(), backend$search)) tell_if_masked()
    }
  }
  invisible(was_on)
}

with_backend <- function(expr) {
  was_on <- use_backend(TRUE)
  on.exit(use_backend(was_on))
  expr
}

replace_functions <- function(old, new) {
  places <- c(
    asNamespace("neuralnet"),
    lapply(intersect("package:neuralnet", search()), as.environment),
    lapply(getNamespaceUsers("neuralnet"), function(package) parent.env(asNamespace(package)))
  )
  for (place in places) {
    for (name in names(old)) {
      if (!identical(place[[name]], old[[name]])) next
      unlockBinding(name, place)
      assign(name, new[[name]], place)
      lockBinding(name, place)
    }
  }
}

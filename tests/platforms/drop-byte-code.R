# Takes the byte code out of a copy of neuralnet that a newer R installed.
store <- file.path(find.package("neuralnet"), "R", "neuralnet")
contents <- new.env()
invisible(lazyLoad(store, contents))
plain <- lapply(as.list(contents, all.names = TRUE), function(object) {
  if (is.function(object)) body(object) <- body(object)
  object
})
tools:::makeLazyLoadDB(plain, store)

# plotmo has its own predict() for "nn", which averages the repetitions. Our fitted() and
# residuals() would give it the first one's instead, so it is shown the fit as neuralnet's.
plotmo_prolog <- function(object, ...) {
  if (!inherits(object, "neuralnetc")) attr(object, "training") <- NULL
  object
}

# Its method for "nn" passes arguments that only its own predict() takes.
plotmo_predict <- function(object, newdata, type, ..., rep = NULL) {
  predict(object, newdata, rep, type = type)
}

# The method is for "nn" itself, because the call is evaluated in its caller's frame.
update.nn <- function(object, formula., ..., evaluate = TRUE) { # nolint: object_name_linter.
  if (!is_ours(object)) {
    return(NextMethod())
  }
  call <- object$call
  if (is.null(call) || is.null(object$covariate)) {
    refuse("update() needs the fit's call, which a model file or a toolkit's fit lacks.")
  }
  # By now the name in the call may stand for neuralnet's own function.
  trainer <- if (is.null(object[["cv"]])) "neuralnet" else "cv.neuralnet"
  call[[1L]] <- call("::", quote(neuralnetc), as.name(trainer))
  if (!missing(formula.)) {
    old <- stats::as.formula(attr(object, "training")$formula, parent.frame())
    call$formula <- stats::update(stats::formula(stats::terms(old, data = object$data)), formula.)
  }
  changes <- as.list(substitute(list(...)))[-1L]
  if (length(changes) && !all(nzchar(names(changes) %||% ""))) {
    refuse("update() needs a name for each argument after the formula.")
  }
  arguments <- as.list(call)
  arguments[names(changes)] <- changes
  call <- as.call(Filter(Negate(is.null), arguments))
  if (check_flag(evaluate, "evaluate")) eval(call, parent.frame()) else call
}

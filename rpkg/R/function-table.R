# Activation and error functions: as a fit holds them, and as the core takes them.

typed <- function(fun, type) {
  attr(fun, "type") <- type
  fun
}

# The core has its own forms of these. Fits carry them for other packages to call.
activations <- list(
  logistic = typed(function(x) 1 / (1 + exp(-x)), "logistic"),
  tanh = typed(function(x) tanh(x), "tanh"),
  relu = typed(function(x) ifelse(x > 0, x, 0), "relu"),
  softplus = typed(function(x) ifelse(x > 0, x, 0) + log1p(exp(-abs(x))), "softplus"),
  linear = typed(function(x) x, "linear"),
  softmax = typed(function(x) proportions(exp(x - apply(x, 1L, max)), 1L), "softmax")
)

losses <- list(
  sse = typed(function(x, y) 1 / 2 * (y - x)^2, "sse"),
  ce = typed(function(x, y) -(y * log(x) + (1 - y) * log(1 - x)), "ce")
)

# What "ce" means on softmax outputs.
multinomial_loss <- typed(function(x, y) ifelse(y > 0, -y * log(x), 0), "ce")

fit_function <- function(fun, name, built_in) {
  if (!is.function(fun)) {
    return(built_in[[check_choice(fun, name, names(built_in))]])
  }
  if (is.primitive(fun)) {
    # A primitive is never copied, so an attribute on it would show in the whole session.
    name <- sub("^.*Primitive\\(\"(.+)\"\\).*$", "\\1", deparse1(fun))
    fun <- function_of_x(call(name, quote(x)), baseenv())
  }
  typed(fun, "function")
}

output_function <- function(fit) {
  own <- attr(fit, "output.act.fct")
  if (is.na(fit$linear.output)) {
    return(own %||% refuse("The fit has lost its attributes, which it needs in order to predict."))
  }
  if (fit$linear.output) activations$linear else own %||% fit$act.fct
}

`%||%` <- function(value, default) {
  if (is.null(value)) default else value
}

is_custom <- function(fun) {
  (attr(fun, "type") %||% "function") == "function"
}

# The core takes a built-in function by name, and a custom one as a closure of a matrix, whether
# slopes are wanted and any targets, which returns list(values, slopes).
core_activation <- function(fun, name, for_training = TRUE) {
  type <- attr(fun, "type")
  if (!is.null(type) && type != "function") {
    return(type)
  }
  force(name)
  slope <- if (for_training) derivative(fun, name)
  both <- if (for_training) fuse(fun, slope)
  is_checked <- !for_training
  function(x, with_slopes, ...) {
    if (!is_checked) {
      check_independence(fun, x, name)
      if (!is.null(attr(fun, "derivative"))) check_slopes(fun, slope, x, name)
    }
    is_checked <<- TRUE
    if (!with_slopes) {
      return(list(elementwise(fun(x), x, name), NULL))
    }
    results <- both(x)
    list(elementwise(results[[1L]], x, name), elementwise(results[[2L]], x, name, TRUE))
  }
}

# A function that mixes elements, as softmax does, would train on the wrong slopes without a sign.
check_independence <- function(fun, x, name) {
  kept <- (row(x) + col(x)) %% 2L == 0L
  nudged <- x + ifelse(kept, 0, 1 + abs(x))
  kept_values <- function(x) elementwise(suppressWarnings(fun(x)), x, name)[kept]
  if (!identical(kept_values(x), kept_values(nudged))) {
    refuse(
      "'%s' must be elementwise, but its value for one unit depends on the others. %s",
      name, "For outputs that sum to 1, use output.act.fct = \"softmax\"."
    )
  }
}

check_slopes <- function(fun, slope, x, name) {
  x[] <- rep_len(c(0.3, 0.7), length(x))
  slopes <- (elementwise(fun(x + 1e-3), x, name) - elementwise(fun(x - 1e-3), x, name)) / 2e-3
  gaps <- abs(elementwise(slope(x), x, name, TRUE) - slopes)
  if (isTRUE(all(gaps > 0.01 * abs(slopes) + 1e-4))) {
    warn(
      "The derivative of '%s' is not its slope. It must take the unit's sum, as '%s' does, %s.",
      name, name, "and not the unit's output"
    )
  }
}

has_constant_slope <- function(activation) {
  is.function(activation) && length(environment(activation)$slope(matrix(0.5, 2L, 2L))) == 1L
}

core_loss <- function(fun) {
  if (!is_custom(fun)) {
    return(attr(fun, "type"))
  }
  if (length(formals(fun)) < 2L) refuse("'err.fct' must take the outputs and the targets.")
  slope <- derivative(fun, "err.fct")
  function(x, with_slopes, response) {
    if (with_slopes) {
      list(NULL, elementwise(slope(x, response), x, "err.fct", constant_ok = TRUE))
    } else {
      list(elementwise(fun(x, response), x, "err.fct"), NULL)
    }
  }
}

elementwise <- function(result, x, name, constant_ok = FALSE) {
  if (is.double(result) && length(result) == length(x)) {
    return(result)
  }
  is_sized <- length(result) == length(x) || (constant_ok && length(result) == 1L)
  if (!is_sized || !(is.numeric(result) || is.logical(result))) {
    refuse(
      "'%s' and its derivative must give a number for each element of a matrix; %s.",
      name, "use pmax() and ifelse() in place of max() and if"
    )
  }
  rep_len(as.double(result), length(x))
}

core_functions <- function(fit) {
  hidden <- core_activation(fit$act.fct, "act.fct")
  output <- output_function(fit)
  is_shared <- identical(output, fit$act.fct)
  list(
    hidden = hidden,
    output = if (is_shared) hidden else core_activation(output, "output.act.fct"),
    loss = core_loss(fit$err.fct)
  )
}

# Differentiates a user's function by its first argument.

derivative <- function(fun, name) {
  given <- attr(fun, "derivative")
  if (!is.null(given)) {
    if (!is.function(given)) refuse("The \"derivative\" of '%s' must be a function.", name)
    return(given)
  }
  attributes(fun) <- NULL
  # The function is tried untouched first, since neuralnet's bytes depend on the form Deriv gives.
  tryCatch(differentiate(fun, Deriv::drule), error = function(error) {
    tryCatch(differentiate(rewritten(fun), extended_rules()), error = function(error) {
      refuse(
        "'%s' could not be differentiated (%s). Give its derivative: %s.",
        name, trimws(conditionMessage(error)), "attr(f, \"derivative\") <- function(x) ..."
      )
    })
  })
}

differentiate <- function(fun, rules) {
  quietly(Deriv::Deriv(fun, x = names(formals(fun))[1L], drule = rules))
}

# Deriv prints some of the errors that it goes on to raise.
quietly <- function(expr) {
  old <- options(show.error.messages = FALSE)
  on.exit(options(old))
  suppressWarnings(expr)
}

extended_rules <- function() {
  rules <- list2env(as.list(Deriv::drule))
  slope <- quote(
    (2 * lower.tail - 1) * dlogis(q, location, scale) /
      (if (log.p) plogis(q, location, scale, lower.tail) else 1)
  )
  rules$plogis <- list(q = slope, location = NULL, scale = NULL, lower.tail = NULL, log.p = NULL)
  rules
}

# Deriv has rules for functions such as pnorm(), but finds them only where they are called by name.
rewritten <- function(fun) {
  stats <- asNamespace("stats")
  name <- Find(function(name) identical(get0(name, stats), fun), names(extended_rules()))
  if (!is.null(name)) {
    return(function_of_x(call(name, quote(x)), stats))
  }
  body(fun) <- as_ifelse(body(fun))
  fun
}

function_of_x <- function(code, env) {
  as.function(c(formals(function(x) NULL), code), env)
}

# Deriv knows ifelse(), but neither comparisons, pmax() nor pmin().
as_ifelse <- function(code) {
  if (!is.call(code)) {
    return(code)
  }
  code <- as.call(lapply(code, as_ifelse))
  if (length(code) != 3L) {
    return(code)
  }
  a <- code[[2L]]
  b <- code[[3L]]
  switch(deparse1(code[[1L]]),
    pmax = bquote(ifelse(.(a) > .(b), .(a), .(b))),
    pmin = bquote(ifelse(.(a) < .(b), .(a), .(b))),
    ">" = , ">=" = , "<" = , "<=" = , "==" = , "!=" = bquote(ifelse(.(code), 1, 0)),
    code
  )
}

# Translates a fit's coding of predictors into the model file's trees. A function that the format
# lacks is passed on as it is, for the core to refuse.

coding_trees <- function(fit) {
  labels <- fit$model.list$variables
  coding <- attr(fit, "coding")
  if (!is.null(coding$trees)) {
    return(coding$trees)
  }
  if (length(labels) == 0L) unsound("it has no predictors")
  if (is_plain(coding)) {
    return(plain_trees(labels))
  }
  if (is.null(fit$data)) unsound("its 'data' has been removed, which tells the columns' types")
  types <- unlist(Map(column_type, source_columns(fit$data, coding$sources), coding$sources))
  names(types) <- coding$sources
  nodes <- lapply(coding$variables, variable_nodes, coding$env)
  is_factor <- vapply(coding$variables, `[[`, "", "kind") == "category"
  factors <- Map(coding$variables[is_factor], nodes[is_factor], f = function(variable, nodes) {
    list(value = nodes[[1L]], levels = variable$levels)
  })
  names(factors) <- vapply(coding$variables[is_factor], `[[`, "", "name")
  part <- function(i, index) {
    x <- coding$variables[[i]]
    if (is_factor[i]) list(factor = x$name, level = x$levels[index]) else nodes[[i]][[index]]
  }
  inputs <- lapply(coding$inputs, function(input) {
    Reduce(function(a, b) call_node("*", a, b), Map(part, input[, 1L], input[, 2L]))
  })
  list(columns = types, factors = factors, inputs = stats::setNames(inputs, labels))
}

column_type <- function(value, name) {
  type <- variable_kind(if (inherits(value, "POSIXlt")) as.POSIXct(value) else value)
  if (type == "duration") unsound("the column '%s' holds durations", name)
  if (NCOL(value) != 1L) unsound("the column '%s' is a matrix", name)
  type
}

call_node <- function(name, ...) {
  list(call = name, args = unname(list(...)))
}

function_name <- function(code) {
  if (is.call(code)) sub("^(base|stats)::", "", deparse1(code[[1L]])) else ""
}

# Gives a tree for each of the variable's columns.
variable_nodes <- function(variable, env) {
  is_users <- function(name) exists(name, env, mode = "function", inherits = FALSE)
  if (any(vapply(setdiff(all.names(variable$code), all.vars(variable$code)), is_users, NA))) {
    unsound("the predictor '%s' needs R code", variable$name)
  }
  code <- if (variable$kind == "category") factor_source(variable$code) else variable$code
  if (function_name(code) == "poly") {
    return(polynomial_nodes(match.call(stats::poly, code), variable))
  }
  if (variable$width != 1L) unsound("the predictor '%s' has several columns", variable$name)
  list(code_node(code))
}

# A factor's levels are stored in order, so a call that only makes or orders them can go.
factor_source <- function(code) {
  name <- function_name(code)
  if (!name %in% c("factor", "as.factor", "ordered", "as.ordered", "as.character", "relevel")) {
    return(code)
  }
  call <- match.call(function(x, levels, ordered, ref, ...) NULL, code)
  if (all(names(call)[-1L] %in% c("x", "levels", "ordered", "ref"))) factor_source(call$x) else code
}

code_node <- function(code) {
  if (is.name(code)) {
    return(list(column = as.character(code)))
  }
  if (is_category(code)) {
    return(list(text = as.character(code)))
  }
  if (!is.call(code)) {
    return(list(number = if (is.atomic(code)) as.double(code)))
  }
  name <- function_name(code)
  arguments <- as.list(code)[-1L]
  if (name %in% names(translations)) {
    return(do.call(translations[[name]], arguments, quote = TRUE))
  }
  if (!is.null(names(arguments))) name <- paste(name, "with", toString(setdiff(names(code), "")))
  args <- unname(lapply(arguments, code_node))
  if (name %in% c("(", "I", "+", "as.numeric", "as.double") && length(args) == 1L) {
    args[[1L]]
  } else if (name %in% c("pmin", "pmax")) {
    Reduce(function(a, b) call_node(name, a, b), args)
  } else {
    list(call = name, args = args)
  }
}

# These take code, as the functions of their names take values.
translations <- list(
  ifelse = function(test, yes, no) {
    call_node("ifelse", code_node(test), code_node(yes), code_node(no))
  },
  as.integer = function(x, ...) call_node("trunc", code_node(x)),
  round = function(x, digits = NULL, ...) {
    list(call = "round", args = lapply(c(list(x), digits), code_node))
  },
  scale = function(x, center = FALSE, scale = FALSE) {
    node <- code_node(x)
    if (is.numeric(center)) node <- call_node("-", node, code_node(center))
    if (is.numeric(scale)) node <- call_node("/", node, code_node(scale))
    node
  },
  log = function(x, base = NULL) {
    node <- code_node(x)
    if (is.null(base)) {
      call_node("log", node)
    } else if (is_number(base) && base %in% c(2, 10)) { # R has routines of their own for these
      call_node(paste0("log", base), node)
    } else {
      call_node("/", call_node("log", node), call_node("log", code_node(base)))
    }
  },
  is.na = function(x) missing_node(code_node(x)),
  `%in%` = function(x, table) {
    if (!is.atomic(table) || length(table) == 0L || anyNA(table)) {
      return(call_node("%in%", code_node(x)))
    }
    tests <- lapply(as.vector(table), function(y) call_node("==", code_node(x), code_node(y)))
    call_node("&", either_node(tests), call_node("!", missing_node(code_node(x))))
  }
)

# The comparison makes this serve for labels too.
missing_node <- function(node) {
  call_node("is.na", call_node("==", node, node))
}

# A balanced tree stays shallow however many tests there are.
either_node <- function(tests) {
  half <- seq_len(length(tests) %/% 2L)
  if (length(half) == 0L) {
    return(tests[[1L]])
  }
  call_node("|", either_node(tests[half]), either_node(tests[-half]))
}

# Orthogonal polynomials by their three-term recurrence, whose tree grows by half with each degree.
polynomial_nodes <- function(call, variable) {
  x <- code_node(call$x)
  degrees <- seq_len(variable$width)
  alpha <- call$coefs[["alpha"]]
  norms <- call$coefs[["norm2"]]
  if (isTRUE(call$raw)) {
    return(lapply(degrees, function(degree) call_node("^", x, code_node(degree))))
  }
  if (length(alpha) != variable$width || variable$width > 12L) {
    unsound("the predictor '%s' has several variables, or a degree over 12", variable$name)
  }
  terms <- list(code_node(1), call_node("-", x, code_node(alpha[1L])))
  for (i in degrees[-1L]) {
    terms[[i + 1L]] <- call_node(
      "-", call_node("*", call_node("-", x, code_node(alpha[i])), terms[[i]]),
      call_node("*", code_node(norms[i + 1L] / norms[i]), terms[[i - 1L]])
    )
  }
  lapply(degrees, function(i) call_node("/", terms[[i + 1L]], code_node(sqrt(norms[i + 2L]))))
}

# Translates a fit's coding of predictors into the model file's trees. A function that the format
# lacks is passed on as it is, for the core to refuse.

coding_trees <- function(fit) {
  labels <- fit$model.list$variables
  coding <- attr(fit, "coding")
  if (!is.null(coding$trees)) {
    return(coding$trees)
  }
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
  code <- variable$code
  is_users <- function(name) exists(name, env, mode = "function", inherits = FALSE)
  if (any(vapply(setdiff(all.names(code), all.vars(code)), is_users, NA))) {
    unsound("the predictor '%s' needs R code", variable$name)
  }
  makers <- c("factor", "as.factor", "ordered", "as.character")
  if (function_name(code) %in% makers && length(code) == 2L) code <- code[[2L]]
  if (function_name(code) == "poly") {
    return(polynomial_nodes(match.call(stats::poly, code), variable))
  }
  if (variable$width != 1L) unsound("the predictor '%s' has several columns", variable$name)
  list(code_node(code))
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
  if (name == "scale") {
    return(scale_node(match.call(scale, code)))
  }
  if (name == "ifelse") code <- match.call(ifelse, code)
  args <- unname(lapply(as.list(code)[-1L], code_node))
  if (name %in% c("(", "I", "+", "as.numeric", "as.double") && length(args) == 1L) {
    args[[1L]]
  } else if (name %in% c("pmin", "pmax") && is.null(names(code))) {
    Reduce(function(a, b) call_node(name, a, b), args)
  } else if (name == "log" && length(args) == 2L) {
    logarithm_node(args[[1L]], args[[2L]])
  } else if (any(names(code) == "na.rm")) {
    call_node(paste(name, "with na.rm"), args[[1L]])
  } else {
    list(call = name, args = args)
  }
}

scale_node <- function(call) {
  node <- code_node(call$x)
  if (is.numeric(call$center)) node <- call_node("-", node, code_node(call$center))
  if (is.numeric(call$scale)) node <- call_node("/", node, code_node(call$scale))
  node
}

# R has routines of their own for the bases 2 and 10.
logarithm_node <- function(value, base) {
  if (isTRUE(base$number %in% c(2, 10))) {
    return(call_node(paste0("log", base$number), value))
  }
  call_node("/", call_node("log", value), call_node("log", base))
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

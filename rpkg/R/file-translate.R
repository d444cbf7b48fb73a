# Translates a fit's coding of predictors into the model file's trees.

coding_trees <- function(fit) {
  labels <- fit$model.list$variables
  coding <- attr(fit, "coding")
  if (!is.null(coding$trees)) {
    return(coding$trees)
  }
  if (is_plain(coding)) {
    return(plain_trees(labels))
  }
  data <- fit$data[coding$sources]
  types <- vapply(data, function(x) variable_kind(if (is.list(x)) as.POSIXct(x) else x), "")
  nodes <- lapply(coding$variables, variable_node, types)
  categories <- which(vapply(coding$variables, `[[`, "", "kind") == "category")
  factors <- lapply(categories, function(i) {
    list(value = nodes[[i]], levels = coding$variables[[i]]$levels)
  })
  names(factors) <- vapply(coding$variables[categories], `[[`, "", "name")
  part <- function(i, index) {
    x <- coding$variables[[i]]
    if (i %in% categories) list(factor = x$name, level = x$levels[index]) else nodes[[i]]
  }
  inputs <- lapply(coding$inputs, function(input) {
    Reduce(function(a, b) call_node("*", a, b), Map(part, input[, 1L], input[, 2L]))
  })
  trees <- list(columns = types, factors = factors, inputs = stats::setNames(inputs, labels))
  # A function may be the user's own under a standard name, so the trees must prove themselves.
  differs <- colSums(evaluate_trees(trees, data) != fit$covariate) != 0
  if (!all(differs %in% FALSE)) refuse_predictor(labels[!differs %in% FALSE][1L])
  trees
}

plain_trees <- function(names) {
  columns <- stats::setNames(nm = names)
  list(
    columns = vapply(columns, function(name) "number", ""), factors = list(),
    inputs = lapply(columns, function(name) list(column = name))
  )
}

refuse_predictor <- function(name) {
  refuse("A model file cannot hold the predictor '%s'. Make it a column, or use saveRDS().", name)
}

call_node <- function(name, ...) {
  list(call = name, args = unname(list(...)))
}

variable_node <- function(variable, types) {
  code <- variable$code
  is_factor <- variable$kind == "category"
  if (is_factor && is.call(code) && length(code) == 2L &&
        deparse1(code[[1L]]) %in% c("factor", "as.factor", "ordered", "as.character")) {
    code <- code[[2L]]
  }
  if (variable$width != 1L || any(types[all.vars(code)] == "duration", na.rm = TRUE)) {
    refuse_predictor(variable$name)
  }
  tryCatch(
    read_node(code_node(code), list(columns = types), is_factor),
    neuralnetc_damaged_model = function(error) refuse_predictor(variable$name)
  )
}

# Leaves it to read_node() to refuse what the format lacks.
code_node <- function(code) {
  if (is.name(code)) {
    return(list(column = as.character(code)))
  }
  if (is_category(code)) {
    return(list(text = as.character(code)))
  }
  if (!is.call(code)) {
    return(list(number = as.double(code)))
  }
  name <- sub("^base::", "", deparse1(code[[1L]]))
  if (name == "scale") {
    return(scale_node(match.call(scale, code)))
  }
  if (name == "ifelse") code <- match.call(ifelse, code)
  args <- unname(lapply(as.list(code)[-1L], code_node))
  if (name %in% c("(", "I", "+", "as.numeric", "as.double") && length(args) == 1L) {
    args[[1L]]
  } else if (name == "log" && length(args) == 2L) {
    logarithm_node(args[[1L]], args[[2L]])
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

# Computes a custom activation and its slope together, so that what they share, usually an exp(), is
# computed once. Every operation keeps its operands, so no byte changes.

pure_functions <- c(
  "(", "+", "-", "*", "/", "^", "<", "<=", ">", ">=", "abs", "sign", "sqrt", "exp", "expm1", "log",
  "log1p", "sin", "cos", "atan", "sinh", "cosh", "tanh"
)

# Gives a function of x that returns list(fun(x), slope(x)).
fuse <- function(fun, slope) {
  parts <- list(pure_expression(fun), pure_expression(slope))
  if (is.null(parts[[1L]]) || is.null(parts[[2L]])) {
    return(function(x) list(fun(x), slope(x)))
  }
  code <- share_repeats(as.call(c(quote(list), parts)))
  function_of_x(code, baseenv())
}

# The function as one expression in x, or NULL unless it is base R's arithmetic on x and numbers.
pure_expression <- function(fun) {
  if (length(formals(fun)) != 1L) {
    return(NULL)
  }
  known <- stats::setNames(list(quote(x)), names(formals(fun)))
  is_base <- function(name) identical(get0(name, environment(fun), "function"), baseenv()[[name]])
  expand <- function(code) {
    if (!is.call(code)) {
      return(if (is.name(code)) known[[as.character(code)]] else if (is_number(code)) code)
    }
    name <- deparse1(code[[1L]])
    args <- if (name %in% pure_functions && is_base(name)) lapply(as.list(code)[-1L], expand)
    if (length(args) && !any(vapply(args, is.null, NA))) {
      if (name == "(") args[[1L]] else as.call(c(code[[1L]], args))
    }
  }
  lines <- if (is_call_to(body(fun), "{")) as.list(body(fun))[-1L] else list(body(fun))
  result <- NULL
  for (line in lines) {
    is_assignment <- is_call_to(line, "<-") && is.name(line[[2L]])
    result <- expand(if (is_assignment) line[[3L]] else line)
    # Expanding temporaries can double the size with each line.
    if (is.null(result) || length(all.names(result)) > 200L) {
      return(NULL)
    }
    if (is_assignment) known[[as.character(line[[2L]])]] <- result
  }
  result
}

# Gives each call that occurs twice a variable.
share_repeats <- function(code, count = 0L) {
  calls <- sub_calls(code)
  first <- anyDuplicated(calls)
  if (first == 0L) {
    return(code)
  }
  name <- as.name(paste0("shared", count))
  is_assigned <- FALSE
  # R evaluates these functions' arguments in order, so the first use can assign.
  share <- function(part) {
    if (!identical(part, calls[[first]])) {
      return(if (is.call(part)) as.call(lapply(part, share)) else part)
    }
    if (is_assigned) {
      return(name)
    }
    is_assigned <<- TRUE
    call("<-", name, part)
  }
  code <- share(code)
  share_repeats(code, count + 1L)
}

sub_calls <- function(code) {
  if (is.call(code)) c(code, unlist(lapply(as.list(code)[-1L], sub_calls)))
}

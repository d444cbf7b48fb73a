# Makes a transform mean on new data what it meant in training.

# Replaces what is computed from a whole column, such as mean(a) or the centre of scale(a), and what
# comes from the workspace, by its value.
freeze <- function(code, data, env) {
  if (!is.language(code) || (is.name(code) && as.character(code) %in% c("", names(data)))) {
    return(code)
  }
  value <- tryCatch(suppressWarnings(eval(code, data, env)), error = function(error) NULL)
  is_per_row <- NROW(value) == nrow(data) && any(all.vars(code) %in% names(data))
  if (!is.null(value) && is.atomic(value) && !is_per_row) {
    return(value)
  }
  if (is.name(code) || is_call_to(code, "function")) {
    return(code)
  }
  code <- as.call(c(code[[1L]], lapply(as.list(code)[-1L], freeze, data, env)))
  stats::makepredictcall(value, code)
}

# The text in code must be in the data's representation, or the two would not compare equal.
clean_code <- function(code) {
  if (is.character(code)) {
    return(clean_column(code))
  }
  if (is.call(code)) {
    for (i in which(vapply(as.list(code), mode, "") %in% c("call", "(", "character"))) {
      code[[i]] <- clean_code(code[[i]])
    }
  }
  code
}

# The names in code that do not stand for columns of `data`.
outside_names <- function(code, data) {
  names <- all.names(code)
  names[!names %in% intersect(all.vars(code), names(data))]
}

# An environment with copies of the user's own functions and values that `names` refer to, and of
# what those functions use in turn. It holds nothing else, since saveRDS() would take that along.
capture <- function(names, env, enclosing = list()) {
  top <- topenv(env)
  captured <- new.env(parent = top)
  for (name in unique(names)) {
    home <- env
    while (!identical(home, top) && !exists(name, home, inherits = FALSE)) home <- parent.env(home)
    if (isNamespace(home) || !exists(name, home, inherits = FALSE)) next
    value <- tryCatch(get(name, home), error = function(error) NULL) # a missing argument
    captured[[name]] <- captured_value(value, enclosing)
  }
  captured
}

# `enclosing` pairs the functions that are being copied with their new environments, for recursion.
captured_value <- function(value, enclosing) {
  if (is.character(value)) {
    return(clean_column(value))
  }
  if (is.list(value) && !is.object(value)) {
    value[] <- lapply(value, captured_value, enclosing)
  }
  if (typeof(value) != "closure" || is.object(value) || isNamespace(environment(value))) {
    return(value)
  }
  known <- Find(function(pair) identical(pair$original, value), enclosing)
  home <- known$home %||% new.env()
  if (is.null(known)) {
    enclosing <- c(enclosing, list(list(original = value, home = home)))
    parent.env(home) <- capture(codetools::findGlobals(value), environment(value), enclosing)
  }
  as.function(c(formals(value), list(clean_code(body(value)))), home)
}

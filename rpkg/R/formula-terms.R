# Expands the right side of a formula as terms() does. That takes quadratic time and memory in the
# number of columns, so it only gets the parts that cross variables.
#
# A variable is known by its name, and a term is the names of its variables.

# Gives `terms` in R's order, and the `codes` of their variables by name.
predictor_terms <- function(side, columns, response_columns) {
  expanded <- expand_sum(side, columns[!columns %in% response_columns])
  terms <- expanded$terms
  if (length(terms) == 0L) warn("'formula' has no predictors, so the network predicts a constant.")
  seen <- expanded$seen
  if (any(lengths(terms) > 1L)) {
    seen <- unique(c(intersect(response_columns, seen), seen))
    terms <- terms[order(lengths(terms))]
    owners <- rep.int(seq_along(terms), lengths(terms))
    ranks <- match(unlist(terms), seen)
    terms <- unname(split(seen[ranks[order(owners, ranks)]], owners))
  }
  names <- unique.default(as.character(unlist(terms)))
  if (!all(nzchar(names) & !is.na(names))) refuse("'data' has a column with no name.")
  unknown <- seen[!seen %in% c(names, columns, names(expanded$calls))]
  if (length(unknown)) warn("'data' has no column %s to leave out.", quoted(unknown))
  # As in neuralnet, log(a) is the column of that name if there is one, as in a model frame.
  calls <- match(names, names(expanded$calls))
  is_call <- !is.na(calls) & !names %in% columns
  codes <- `names<-`(lapply(names, as.name), names)
  codes[is_call] <- expanded$calls[calls[is_call]]
  list(terms = terms, codes = codes)
}

# Flattens a + b - c without recursion, since a formula may list thousands of columns.
summands <- function(code, signs) {
  parts <- list()
  is_added <- logical()
  while (length(code) == 3L && is.name(code[[1L]]) && as.character(code[[1L]]) %in% signs) {
    is_added[length(parts) + 1L] <- is_call_to(code, "+")
    parts[length(parts) + 1L] <- list(code[[3L]])
    code <- code[[2L]]
  }
  backwards <- (length(parts) + 1L):1L
  list(parts = c(parts, list(code))[backwards], is_added = c(is_added, TRUE)[backwards])
}

# Gives `terms`, every variable `seen` on the way, and the `calls` among these by name.
expand_sum <- function(code, dot) {
  sum <- summands(code, c("+", "-"))
  if (all(sum$is_added) && all(vapply(sum$parts, is.name, NA))) { # by far the commonest
    names <- unique.default(unlist(lapply(sum$parts, named_variables, dot)))
    return(list(terms = as.vector(names, "list"), seen = names))
  }
  parts <- Map(expand_summand, sum$parts, sum$is_added, MoreArgs = list(dot), USE.NAMES = FALSE)
  gather <- function(field) unlist(lapply(parts, `[[`, field), recursive = FALSE)
  terms <- gather("terms")
  is_added <- rep.int(sum$is_added, lengths(lapply(parts, `[[`, "terms")))
  keys <- terms
  is_crossed <- lengths(terms) > 1L
  keys[is_crossed] <- lapply(terms[is_crossed], function(term) {
    paste(sort(as_text(term), method = "radix"), collapse = "\r")
  })
  keys <- unlist(keys)
  removals <- rev(which(!is_added))
  last_removal <- removals[match(keys, keys[removals])]
  kept <- which(is.na(last_removal) | seq_along(keys) > last_removal)
  list(terms = terms[kept[!duplicated(keys[kept])]], seen = gather("seen"), calls = gather("calls"))
}

named_variables <- function(name, dot) {
  if (identical(name, quote(.))) dot else as.character(name)
}

expand_summand <- function(code, is_added, dot) {
  if (is.name(code)) {
    names <- named_variables(code, dot)
    return(list(terms = as.list(names), seen = names))
  }
  if (!is.call(code)) {
    return(check_constant_term(code, is_added))
  }
  switch(
    if (is.name(code[[1L]])) as.character(code[[1L]]) else "call",
    "(" = ,
    "+" = expand_sum(code[[2L]], dot),
    "-" = expand_sum(call("-", NULL, code[[2L]]), dot),
    ":" = ,
    "*" = ,
    "/" = ,
    "^" = ,
    "%in%" = expand_crossing(code, dot),
    offset = {
      warn("%s is ignored, as in neuralnet. Subtract it from the response.", variable_name(code))
      NULL
    },
    {
      name <- variable_name(code)
      list(terms = list(name), seen = name, calls = stats::setNames(list(code), name))
    }
  )
}

check_constant_term <- function(code, is_added) {
  if (is.null(code)) {
    return()
  }
  if (is.character(code) || !isTRUE(code %in% 0:1)) {
    refuse("'formula' cannot have the term %s. Put arithmetic inside I().", deparse1(code))
  }
  if (code != is_added) {
    warn("'formula' cannot drop the intercept: as in neuralnet, every unit keeps its bias.")
  }
  NULL
}

expand_crossing <- function(code, dot) {
  data <- if ("." %in% all.vars(code)) as_frame(sapply(dot, function(name) logical()), integer())
  terms <- tryCatch(
    stats::terms(stats::as.formula(call("~", code)), data = data, keep.order = TRUE),
    error = function(error) refuse("'formula' is not valid: %s", conditionMessage(error))
  )
  codes <- as.list(attr(terms, "variables"))[-1L]
  names(codes) <- names <- vapply(codes, variable_name, "")
  factors <- attr(terms, "factors")
  list(
    terms = lapply(seq_along(labels(terms)), function(j) names[factors[, j] != 0L]),
    seen = names, calls = Filter(is.call, codes)
  )
}

# For each variable of each term, whether an earlier term covers the rest of this one. A category
# then goes without its first level.
covered_margins <- function(terms) {
  terms_with <- split(rep.int(seq_along(terms), lengths(terms)), unlist(terms))
  lapply(seq_along(terms), function(i) {
    if (length(terms[[i]]) == 1L) {
      return(TRUE)
    }
    vapply(seq_along(terms[[i]]), FUN.VALUE = NA, function(j) {
      rest <- terms[[i]][-j]
      holders <- terms_with[[rest[which.min(lengths(terms_with[rest]))]]]
      first <- Find(function(k) all(rest %in% terms[[k]]), holders)
      first < i
    })
  })
}

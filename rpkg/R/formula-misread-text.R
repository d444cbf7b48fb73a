# Finds text that would silently become a category for each value: identifiers, and the numbers or
# dates of a file's column, which one stray "?", a decimal comma or a unit is enough to make text.

check_predictor_levels <- function(value, levels, name) {
  check_spacing(levels, name)
  problem <- misread_text(levels, is.factor(value), codes = "^[0-9]{3,}$", one_width = TRUE)
  lone_rows <- if (length(levels) > 20L) sum(tabulate(match(value, levels)) == 1L) else 0L
  if (is.null(problem) && lone_rows > length(value) / 2) {
    problem <- "has a level of its own in most rows, as an identifier has. Leave it out"
  }
  if (!is.null(problem)) {
    refuse("The predictor '%s' %s, or write factor(%s) in the formula.", name, problem, name)
  }
}

# neuralnet trains on such classes, so this only warns.
check_classes <- function(value, classes, name) {
  check_spacing(as_text(classes), name)
  problem <- misread_text(as_text(classes), is.factor(value), "^[0-9]+$", one_width = FALSE)
  if (!is.null(problem)) {
    warn("The response '%s' %s, or write factor(%s) in the formula.", name, problem, name)
  }
}

check_spacing <- function(levels, name) {
  if (!any(startsWith(levels, " "), endsWith(levels, " "))) {
    return()
  }
  trimmed <- trimws(levels, whitespace = " ")
  alike <- levels[trimmed %in% trimmed[anyDuplicated(trimmed)]]
  if (length(alike)) {
    warn("'%s' has levels that differ only in spaces: %s. Use trimws().", name, quoted(alike))
  }
}

# Digits pass for codes, such as postcodes, and so does a factor that was made from numbers.
misread_text <- function(levels, is_factor, codes, one_width) {
  parses <- function(text) !is.na(suppressWarnings(as.double(text)))
  if (length(levels) <= 10L || (is_factor && all(parses(levels)))) {
    return()
  }
  if (all(grepl(codes, levels)) && (!one_width || length(unique(nchar(levels))) == 1L)) {
    return()
  }
  found <- list(
    dates = grepl("^\\d{1,4}([-/. ])(\\d\\d?|[A-Za-z]{3,9})\\1\\d{2,4}", levels, perl = TRUE),
    numbers = parses(gsub(" \\D+$|[$\u20ac\u00a3%,.' \u00a0]", "", levels, perl = TRUE))
  )
  kind <- Find(function(kind) sum(found[[kind]]) > max(10L, length(levels) / 2), names(found))
  if (is.null(kind)) {
    return()
  }
  others <- levels[!found[[kind]]]
  sprintf(
    "holds %s as text, %s %s. Convert it to %s", kind, if (length(others)) "and" else "such as",
    quoted(c(others, levels)[1L]), kind
  )
}

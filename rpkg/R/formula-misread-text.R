# Refuses numbers and dates that were read as text, where each would silently become a category.
# One stray "?", a decimal comma or a currency sign is enough to make a file's column text.

misread_patterns <- c(
  numbers = "^[-+$\u20ac\u00a3 ]*[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?[%\u20ac ]*$",
  dates = "^[0-9]{1,4}[-/][0-9]{1,2}[-/][0-9]{1,4}"
)

check_not_misread <- function(levels, role, name, most_codes = 10L) {
  if (length(levels) <= most_codes) {
    return()
  }
  for (kind in names(misread_patterns)) {
    matches <- grepl(misread_patterns[[kind]], enc2utf8(levels))
    if (sum(matches) <= max(most_codes, length(levels) / 2)) next
    example <- if (all(matches)) c("such as", levels[1L]) else c("and", levels[!matches][1L])
    refuse(
      "The %s '%s' holds %s as text, %s. Convert it with %s, or factor().", role, name, kind,
      paste(example[1L], quoted(example[2L])),
      c(numbers = "as.numeric()", dates = "as.Date()")[[kind]]
    )
  }
}

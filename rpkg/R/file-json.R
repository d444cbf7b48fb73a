# Writes JSON. jsonlite would round floats, and takes seconds over the trees of a wide model.

# A named list is an object, whose keys are ours and need no escapes. A vector is a list if it is in
# I(), or its length is not 1.
to_json <- function(value) {
  if (is.null(value)) {
    return("null")
  }
  if (!is.null(names(value)) && is.list(value)) {
    members <- paste0("\"", names(value), "\": ", vapply(value, to_json, ""), collapse = ", ")
    return(paste0("{", members, "}"))
  }
  items <- if (is.list(value)) vapply(value, to_json, "") else json_scalars(unclass(value))
  if (is.list(value) || is.object(value) || length(value) != 1L) json_list(items) else items
}

json_list <- function(items) {
  paste0("[", paste(items, collapse = ", "), "]")
}

# Marks a long list whose items are JSON already, and go on a line each.
json_lines <- function(items) {
  structure(as.character(items), class = "json_lines")
}

json_scalars <- function(values) {
  if (is.character(values)) {
    json_texts(values)
  } else if (is.logical(values)) {
    c("false", "true")[values + 1L]
  } else {
    json_floats(as.double(values))
  }
}

json_texts <- function(texts) {
  if (anyNA(texts)) unsound("a name or a level is NA")
  for (i in grep("[^ !#-Z^-~]", texts, perl = TRUE, useBytes = TRUE)) {
    codes <- utf8ToInt(as_text(texts[i]))
    characters <- intToUtf8(codes, multiple = TRUE)
    is_special <- codes < 32L | codes %in% utf8ToInt("\"\\")
    characters[is_special] <- sprintf("\\u%04x", codes[is_special])
    texts[i] <- paste(characters, collapse = "")
  }
  paste0("\"", texts, "\"", recycle0 = TRUE)
}

# Unlike format(), sprintf() ignores options(OutDec).
json_floats <- function(values) {
  text <- sprintf("%.17g", values)
  text[text == "-0"] <- "-0.0"
  special <- which(!is.finite(values))
  text[special] <- paste0("\"", sub("NA", "NaN", text[special], fixed = TRUE), "\"")
  text
}

document_text <- function(document) {
  values <- vapply(document, FUN.VALUE = "", function(value) {
    if (!inherits(value, "json_lines")) {
      return(to_json(value))
    }
    if (length(value)) paste0("[\n    ", paste(value, collapse = ",\n    "), "\n  ]") else "[]"
  })
  paste0("{\n", paste0("  \"", names(document), "\": ", values, collapse = ",\n"), "\n}\n")
}

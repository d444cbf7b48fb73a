# Writes JSON. jsonlite would round floats, and takes seconds over the trees of a wide model.

# A named list is an object. A vector is a list if it is in I(), or its length is not 1.
to_json <- function(value) {
  if (is.null(value)) {
    return("null")
  }
  if (!is.list(value)) {
    items <- json_scalars(unclass(value))
    if (length(items) == 1L && !inherits(value, "AsIs")) {
      return(items)
    }
  } else {
    items <- vapply(value, to_json, "", USE.NAMES = FALSE)
    if (!is.null(names(value))) {
      return(paste0("{", paste(json_scalars(names(value)), items, sep = ": ", collapse = ", "), "}"))
    }
  }
  paste0("[", paste(items, collapse = ", "), "]")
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

# Puts each key on a line, and each object of a list.
document_text <- function(document) {
  values <- vapply(document, FUN.VALUE = "", function(value) {
    if (!is.list(value) || !is.null(names(value)) || length(value) == 0L) {
      return(to_json(value))
    }
    paste0("[\n    ", paste(vapply(value, to_json, ""), collapse = ",\n    "), "\n  ]")
  })
  paste0("{\n", paste0("  \"", names(document), "\": ", values, collapse = ",\n"), "\n}\n")
}

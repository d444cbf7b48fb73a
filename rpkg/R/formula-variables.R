# One variable of a formula: how it is evaluated, and how its values become numbers.

variable_name <- function(code) {
  if (is.name(code)) as.character(code) else deparse1(code, backtick = TRUE)
}

names_read <- function(code, name) {
  if (is.name(code)) name else all.vars(code)
}

# For each variable, a data frame of the columns that it reads. Finding these among all columns, one
# variable at a time, would take quadratic time.
own_columns <- function(codes, names, data) {
  read <- Map(names_read, codes, names, USE.NAMES = FALSE)
  positions <- match(unlist(read), names(data))
  owners <- factor(rep.int(seq_along(read), lengths(read)), seq_along(read))
  row_names <- c(NA, -nrow(data))
  lapply(split(positions, owners), function(own) {
    as_frame(.subset(data, own[!is.na(own)]), row_names)
  })
}

evaluate_variable <- function(code, name, data, env, argument) {
  value <- if (is.name(code)) .subset2(data, name)
  if (is.null(value)) {
    value <- tryCatch(eval(code, data, env), error = function(error) {
      refuse("'formula' has '%s', which fails in '%s': %s", name, argument, conditionMessage(error))
    })
  }
  if (is.object(value)) value <- bare_column(value, name)
  if (inherits(value, "POSIXlt")) value <- as.POSIXct(value)
  if (is.data.frame(value)) value <- as.matrix(value)
  if (!is.atomic(value) || NROW(value) != .row_names_info(data, 2L) || length(dim(value)) > 2L) {
    refuse("'%s' of 'formula' must be a vector with a value for each row of '%s'.", name, argument)
  }
  value
}

is_category <- function(value) {
  is.character(value) || is.factor(value)
}

is_plain_number <- function(value) {
  is.null(attributes(value)) && (is.numeric(value) || is.logical(value))
}

variable_kind <- function(value) {
  if (is_category(value)) {
    "category"
  } else if (inherits(value, "Date")) {
    "date"
  } else if (inherits(value, "POSIXct")) {
    "datetime"
  } else if (inherits(value, "difftime")) {
    "duration"
  } else {
    "number"
  }
}

# Keeps logical and integer storage, which shows in a fit's response.
bare_numbers <- function(value, name) {
  if (!typeof(value) %in% c("double", "integer", "logical", "raw")) {
    refuse("'%s' is of type %s, which a network cannot take.", name, typeof(value))
  }
  if (is.double(value) && is.object(value)) as.double(value) else as.vector(unclass(value))
}

# What it takes to code the same variable in new data.
describe_variable <- function(code, name, value, data, env) {
  variable <- list(name = name, code = code, kind = variable_kind(value), width = NCOL(value))
  if (variable$kind == "duration") variable$units <- units(value)
  if (!is.name(code)) check_rowwise(variable, value, data, env)
  variable
}

# A category has the levels that the rows in use have. With `keep_levels`, a factor is taken as it
# is declared, since the rows are a resample, and others will have the remaining levels.
with_levels <- function(variable, value, rows, keep_levels) {
  if (variable$kind != "category") {
    return(variable)
  }
  name <- variable$name
  if (NCOL(value) > 1L) refuse("The predictor '%s' is a matrix of text.", name)
  check_no_missing(as.character(value), name, rows)
  value <- clean_column(value, name)
  is_declared <- keep_levels && is.factor(value)
  variable$levels <- if (is_declared) {
    setdiff(levels(value), NA)
  } else if (is.factor(value)) {
    levels(droplevels(value))
  } else {
    sort(as_text(unique(value)), method = "radix")
  }
  if (length(variable$levels) < 2L) {
    refuse("The predictor '%s' has only one level. Leave it out.", name)
  }
  if (is.name(variable$code) && !is_declared) check_predictor_levels(value, variable$levels, name)
  variable
}

# Gives a category's level numbers, or else a double matrix.
code_variable <- function(variable, value) {
  name <- variable$name
  if (variable$kind == "category") {
    return(level_numbers(value, variable$levels, name))
  }
  kind <- variable_kind(value)
  if (kind == "number" && variable$kind != kind && !all(is.na(value))) {
    warn("'%s' was a %s in training, but is a plain number in 'newdata'.", name, variable$kind)
    variable$kind <- kind
  }
  if ((kind != variable$kind && !all(is.na(value))) || NCOL(value) != variable$width) {
    refuse(
      "'%s' was %d column(s) of kind %s in training, but is %d of kind %s in 'newdata'.",
      name, variable$width, variable$kind, NCOL(value), kind
    )
  }
  if (kind == "duration") value <- as.double(value, units = variable$units)
  matrix(as.double(bare_numbers(value, name)), ncol = variable$width)
}

level_numbers <- function(value, levels, name) {
  numbers <- if (is.numeric(value)) match_numbers(value, levels) else match_text(value, levels)
  unseen <- unique(value[is.na(numbers) & !is.na(value)])
  if (length(unseen)) refuse("'%s' has the level(s) %s, unseen in training.", name, quoted(unseen))
  numbers
}

# 100000 and "1e+05" are one level, and so are 1 and "TRUE". Numbers match to 15 digits, but for a
# level that spells out more.
match_numbers <- function(value, levels) {
  known <- suppressWarnings(as.double(sub("^FALSE$", "0", sub("^TRUE$", "1", levels))))
  is_long <- grepl("^-?[0-9]{16,}$", levels)
  known[is_long] <- NA
  rounded <- signif(suppressWarnings(as.double(value)), 15L)
  numbers <- match(rounded, signif(known, 15L), incomparables = c(NA, NaN))
  if (any(is_long)) {
    exact <- match(with_plain_numbers(as.character(value)), levels)
    numbers[!is.na(exact)] <- exact[!is.na(exact)]
  }
  numbers
}

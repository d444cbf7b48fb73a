# The arguments that say what to train on.

# Gives build_design()'s result, with the `formula` and the data as `given`.
read_design <- function(args, caller, keep_levels = FALSE) {
  given <- list(
    given = check_data(if (is_given("data", args)) args$data),
    formula = check_formula(if (is_given("formula", args)) args$formula, caller)
  )
  weights <- row_argument("weights", args, given)
  if (!is.null(weights) && !is_numeric(weights)) refuse("'weights' must be numeric.")
  subset <- row_argument("subset", args, given)
  c(given, build_design(given$formula, given$given, subset, args$na.action, weights, keep_levels))
}

# The beginning of a fit, with a place for each of neuralnet's first elements.
data_fit <- function(design, args, call) {
  fit <- list(
    call = call, response = design$response$matrix, covariate = design$predictors$matrix,
    model.list = list(response = design$response$labels, variables = design$predictors$labels),
    err.fct = NULL, act.fct = NULL, linear.output = NULL, data = design$data, exclude = NULL
  )
  fit$na.action <- design$na.action
  attr(fit, "coding") <- design$predictors$coding
  attr(fit, "classes") <- design$response$classes
  attr(fit, "training") <- c(
    # The formula goes without its environment, which saveRDS() would keep.
    list(formula = `attributes<-`(design$formula, NULL)),
    if (!is.null(design$weights)) list(weighted = TRUE, case_weights = as.double(design$weights)),
    validation_rows(row_argument("validation", args, design), design)
  )
  fit
}

# As in lm(), an argument that concerns the rows may use the columns of the data.
row_argument <- function(name, frame, design) {
  code <- eval(call("substitute", as.name(name)), frame)
  if (!is.language(code) || !any(all.vars(code) %in% names(design$given))) {
    return(clean_column(frame[[name]], name))
  }
  scope <- scope_of(code) %||% environment(design$formula)
  clean_column(name = name, tryCatch(eval(code, design$given, scope), error = function(error) {
    refuse("'%s' fails in 'data': %s", name, conditionMessage(error))
  }))
}

# Where an argument was written. lm() looks beside the formula, and so misses a caller's variables.
scope_of <- function(code) {
  calls <- sys.calls()
  for (i in rev(seq_along(calls))) {
    if (any(vapply(as.list(calls[[i]])[-1L], identical, NA, code))) {
      return(do.call(parent.frame, list(), envir = sys.frame(i)))
    }
  }
  NULL
}

validation_rows <- function(validation, design) {
  if (is.null(validation)) {
    return(NULL)
  }
  if (is.numeric(validation) && length(validation) == 1L) {
    return(list(validation = TRUE, share = as.double(validation)))
  }
  rows <- seq_len(nrow(design$given))
  if (is.numeric(validation) && all(validation %in% rows)) validation <- rows %in% validation
  held_out <- if (is.logical(validation) && length(validation) == length(rows)) {
    as.vector(validation[design$rows])
  }
  if (is.null(held_out) || anyNA(held_out)) {
    refuse("'validation' must be a share, row numbers, or TRUE or FALSE for each row of 'data'.")
  }
  list(validation = TRUE, held_out = held_out)
}

check_data <- function(data) {
  if (!(is.list(data) || is.matrix(data) || isS4(data) || is.object(data))) {
    refuse("'data' must be a data frame, a list of columns or a matrix.")
  }
  if (!identical(class(data), "data.frame")) data <- as.data.frame(data)
  if (.row_names_info(data, 2L) == 0L) refuse("'data' has no rows.")
  data
}

check_formula <- function(formula, env) {
  if (!inherits(formula, "formula")) {
    force(formula)
    formula <- tryCatch(stats::as.formula(formula, env), error = function(error) NULL)
  }
  if (length(formula) != 3L) refuse("'formula' must be a formula with two sides, as y ~ a + b is.")
  if (is.null(environment(formula))) environment(formula) <- env
  formula
}

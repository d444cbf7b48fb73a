# The weights that each repetition starts from.

new_runs <- function(trainer, startweights, layout) {
  flat <- usable_startweights(startweights, layout)
  starts <- .Call(c_trainer_starts, trainer, as.double(flat))
  count <- ncol(starts$weights)
  if (!is.null(flat) && starts$covered < count) {
    warn(
      "'startweights' covers %d of %d repetitions, so the others start at random. %s",
      starts$covered, count, "Give weights for each, or lower 'rep'."
    )
  }
  # neuralnet reports integer start weights as integers.
  keeps_integers <- is.integer(flat) && length(layout$fixed) == 0L
  lapply(seq_len(count), function(i) {
    start <- starts$weights[, i]
    is_drawn <- i > starts$covered
    list(start = if (keeps_integers && !is_drawn) as.integer(start) else start, is_drawn = is_drawn)
  })
}

# neuralnet draws its starts whenever `startweights` is too short, whatever it holds.
usable_startweights <- function(startweights, layout) {
  if (is.null(startweights)) {
    return(NULL)
  }
  sizes <- layout$sizes
  needed <- sum((sizes[-length(sizes)] + 1) * sizes[-1L]) - length(layout$fixed)
  flat <- unlist(startweights, use.names = FALSE)
  fault <- if (!is_numeric(flat)) {
    "it must be numbers, or a list of weight matrices"
  } else {
    (if (is.list(startweights)) misplaced_matrix(startweights, sizes)) %||%
      if (length(flat) < needed) {
        sprintf("it has %d value(s), and one repetition needs %.0f", length(flat), needed)
      }
  }
  if (is.null(fault)) {
    return(flat)
  }
  if (length(startweights) >= needed) refuse("'startweights' cannot be used: %s.", fault)
  warn("'startweights' was not used, so training starts at random: %s.", fault)
  NULL
}

# Another network's matrices would otherwise be poured into this one's, out of place.
misplaced_matrix <- function(matrices, sizes) {
  given <- rapply(matrices, function(x) paste(dim(x), collapse = " x "), how = "unlist")
  needed <- paste(sizes[-length(sizes)] + 1L, "x", sizes[-1L])
  wrong <- which(nzchar(given) & given != rep_len(needed, length(given)))
  if (length(wrong)) {
    sprintf(
      "it has a %s matrix, and this network's layers are %s",
      given[wrong[1L]], toString(needed, width = 300)
    )
  }
}

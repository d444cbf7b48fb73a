# Bailey's Figure 5 on any data: algorithms compared in pairs, from the same starts.

compare_algorithms <- function(formula, data, algorithms = c("rprop+", "arcprop"), rep = 100, ...,
                               test = NULL, weights = NULL, subset = NULL) {
  data <- check_data(data)
  formula <- check_formula(formula, parent.frame())
  shared <- list(...)
  if (sum(nzchar(names(shared))) < length(shared)) refuse("Name each argument for neuralnet().")
  for (name in c("weights", "subset")) {
    shared[[name]] <- row_argument(name, environment(), list(given = data, formula = formula))
  }
  variants <- check_variants(algorithms)
  given <- c(names(shared), setdiff(unlist(lapply(variants, names)), "algorithm"))
  refused <- intersect(given, c("algorithm", "rep", "trace", "validation"))
  if (length(refused)) refuse("compare_algorithms() cannot pass %s on.", quoted(refused))
  trainers <- Map(function(label, own) {
    function(...) train_with(formula, data, list(algorithm = label), shared, own, list(...))
  }, names(variants), variants)

  first <- trainers[[1L]](rep = rep, stepmax = 1)
  starts <- lapply(training_record(first)$runs, `[[`, "start")
  sizes <- function(fit) training_record(fit)$layout$sizes
  for (trainer in trainers) { # so that a wrong argument is refused before the long work
    if (!identical(sizes(trainer(startweights = starts[[1L]], stepmax = 1)), sizes(first))) {
      refuse("The 'algorithms' share their starts, so they must share one network.")
    }
  }
  test_score <- if (!is.null(test)) test_scorer(first, formula, data, test, shared)
  scores <- lapply(trainers, score_runs, starts, test_score)
  runs <- Map(data.frame, algorithm = names(scores), start = list(seq_along(starts)), scores)
  structure(class = "algorithm_comparison", list(
    baseline = names(scores)[[1L]], table = tabulate_scores(scores),
    runs = do.call(rbind, unname(runs))
  ))
}

check_variants <- function(algorithms) {
  if (is.character(algorithms)) algorithms <- sapply(unname(algorithms), function(name) list())
  labels <- names(algorithms)
  if (length(labels) < 2L || anyDuplicated(labels) || !all(vapply(algorithms, is.list, NA))) {
    refuse("'algorithms' must be two or more different names, or a named list of argument lists.")
  }
  algorithms
}

# Trains with lists of arguments, and entries of `control`, of which the later override the earlier.
train_with <- function(formula, data, ...) {
  latest <- function(lists) {
    joined <- do.call(c, lists)
    joined[!duplicated(names(joined), fromLast = TRUE)]
  }
  arguments <- latest(list(...))
  # Stopping makes every run usable, and keeps R's BLAS out of the results.
  ours <- list(at_stepmax = "stop", trace_rows = 1e7)
  arguments$control <- latest(c(lapply(list(...), `[[`, "control"), list(ours)))
  suppressWarnings(do.call("neuralnet", c(list(formula, quote(data)), arguments)))
}

# Codes the test's response along with the data's, so that it has every class.
test_scorer <- function(fit, formula, data, test, shared) {
  if (!is.data.frame(test) || !nrow(test)) refuse("'test' must be a data frame with some rows.")
  columns <- intersect(names(data), names(test))
  rows <- rbind(fit$data[columns], as.data.frame(test)[columns])
  zeros <- numeric((ncol(fit$covariate) + 1L) * ncol(fit$response)) # so that nothing is drawn
  reading <- c(shared[names(shared) == "na.action"], list(hidden = 0, stepmax = 1))
  reading$startweights <- zeros
  both <- tryCatch(train_with(formula, rows, reading), error = function(error) {
    refuse("'test' cannot be read as further rows of 'data'. %s", conditionMessage(error))
  })
  unseen <- setdiff(both$model.list$response, fit$model.list$response)
  if (length(unseen)) refuse("'test' has classes that 'data' lacks: %s.", quoted(unseen))
  order <- match(fit$model.list$response, both$model.list$response)
  response <- both$response[, order, drop = FALSE]
  storage.mode(response) <- "double"
  known <- seq_len(nrow(fit$response))
  targets <- response[-known, , drop = FALSE]
  if (nrow(targets) != nrow(test) || any(response[known, ] != fit$response)) {
    refuse(paste(
      "'test' must have no missing values, and each row's response must depend on that row alone.",
      "Make a response such as scale(y) a column first."
    ))
  }
  are_classes <- .Call(c_targets_are_classes, response)
  function(trained, i) {
    score <- .Call(c_test_score, stats::predict(trained, test, run = i), targets, are_classes)
    stats::setNames(score, if (are_classes) "generalisation" else "test.rmse")
  }
}

# Ascents are read from whole traces, so only a batch of runs is held at a time.
score_runs <- function(trainer, starts, test_score) {
  batches <- lapply(split(starts, (seq_along(starts) - 1L) %/% 16L), function(batch) {
    fit <- trainer(rep = length(batch), startweights = unlist(batch), trace = TRUE)
    ended <- runs(fit)
    scores <- lapply(seq_along(batch), function(i) {
      trace <- training_trace(fit, i)
      c(
        steps = if (ended$converged[i]) ended$steps[i] else Inf,
        ascents = .Call(c_share_of_ascents, trace$step, trace$error, trace$rejections),
        error = if (is.na(ended$error[i])) Inf else ended$error[i],
        if (!is.null(test_score)) test_score(fit, i)
      )
    })
    data.frame(ended[c("outcome", "converged")], do.call(rbind, scores))
  })
  do.call(rbind, unname(batches))
}

tabulate_scores <- function(scores) {
  measures <- setdiff(names(scores[[1L]]), c("outcome", "converged"))
  rows <- expand.grid(measure = measures, algorithm = names(scores)[-1L], stringsAsFactors = FALSE)
  figures <- mapply(USE.NAMES = FALSE, function(label, measure) {
    pair <- list(scores[[1L]][[measure]], scores[[label]][[measure]])
    medians <- vapply(pair, stats::median, 0, na.rm = TRUE)
    c(medians, .Call(c_compare_pairs, pair[[1L]], pair[[2L]], nrow(rows)))
  }, rows$algorithm, rows$measure)
  rownames(figures) <- c(
    "baseline.median", "median", "baseline.higher", "higher", "p.value", "significant"
  )
  table <- data.frame(rows[2:1], t(figures))
  table$significant <- table$significant == 1
  table
}

print.algorithm_comparison <- function(x, digits = 3, ...) {
  counts <- rowsum(as.integer(x$runs$converged), x$runs$algorithm, reorder = FALSE)
  cat(sprintf(
    "Compared with %s from %d shared starts. Converged: %s.\n",
    x$baseline, max(x$runs$start), toString(paste(rownames(counts), counts))
  ))
  table <- x$table
  figures <- vapply(table, is.double, NA)
  table[figures] <- lapply(table[figures], vapply, format, "", digits = digits)
  print(table, row.names = FALSE, ...)
  invisible(x)
}

plot.algorithm_comparison <- function(x, ...) {
  table <- x$table
  others <- unique(table$algorithm)
  colours <- c("grey65", "#a8cdea")
  ties <- 100 - table$baseline.higher - table$higher
  places <- graphics::barplot(
    rbind(table$baseline.higher, ties, table$higher),
    col = c(colours[1L], "white", colours[2L]), ylim = c(0, 100),
    ylab = "percent of starts", xlab = "* significant. Gaps are ties.", ...
  )
  labels <- paste0(table$measure, ifelse(table$significant, "*", ""), "\n", table$algorithm)
  size <- min(0.9, 1.1 / max(graphics::strwidth(labels)))
  graphics::mtext(labels, side = 1, line = 1.5, at = places, cex = size * graphics::par("cex"))
  graphics::abline(h = 50, lty = "dotted")
  graphics::legend("bottom",
    legend = paste(c(x$baseline, if (length(others) == 1L) others else "the other"), "higher"),
    fill = colours, horiz = TRUE, inset = c(0, 1), xpd = TRUE, bty = "n"
  )
  invisible(x)
}

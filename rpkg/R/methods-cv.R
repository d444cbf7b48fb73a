# What cv.neuralnet() found: as text, and as a curve.

print_search <- function(cv, with_table) {
  cat(sprintf("\nCross-validated %s, over %d folds:\n", cv$measure, as.integer(cv$folds)))
  best <- cv$table[cv$best, ]
  losses <- format(c(best$loss, cv$linear.loss, cv$constant.loss), digits = 4L)
  losses[1L] <- sprintf("%s (standard error %.2g)", losses[1L], best$standard.error)
  models <- c(
    sprintf("hidden %s, decay %s", size_labels(best$hidden), format(best$decay, digits = 3L)),
    "no hidden layer", "a constant"
  )
  cat(paste0("  ", format(models), "  ", losses, "\n"), sep = "")
  if (with_table) {
    table <- cv$table
    table$hidden <- size_labels(table$hidden)
    table[[" "]] <- ifelse(seq_len(nrow(table)) == cv$best, "*", "")
    cat("\n")
    print(table, digits = 4L, row.names = FALSE)
  }
}

size_labels <- function(sizes) {
  vapply(sizes, function(units) paste(if (length(units)) units else 0, collapse = "-"), "")
}

plot.cv.neuralnet <- function(x, ..., type = "cv") {
  if (missing(type) && "rep" %in% argument_names(...)) type <- "network"
  if (check_choice(type, "type", c("cv", "network", "trace")) != "cv") {
    return(plot.neuralnetc(x, ..., type = type))
  }
  cv <- x$cv
  table <- cv$table
  # A decay of 0 stands one decade left of the smallest.
  zero <- min(table$decay[table$decay > 0], 1) / 10
  at <- pmax(table$decay, zero)
  lower <- table$loss - table$standard.error
  upper <- table$loss + table$standard.error
  frame <- list(
    x = range(at), y = range(table$loss, lower, upper, cv$linear.loss, finite = TRUE),
    type = "n", log = "x", xaxt = "n", xlab = "Decay", ylab = paste("Cross-validated", cv$measure)
  )
  do.call(plot, utils::modifyList(frame, list(...)))
  graphics::axis(1L, unique(at), formatC(table$decay[!duplicated(at)], digits = 2L, format = "g"))
  graphics::abline(h = c(cv$linear.loss, cv$constant.loss), lty = 2:3, col = "grey40")
  sizes <- size_labels(table$hidden)
  colours <- grDevices::hcl.colors(length(unique(sizes)), "Dark 3")
  colour <- colours[match(sizes, unique(sizes))]
  graphics::segments(at, lower, at, upper, col = colour)
  for (rows in split(order(at), sizes[order(at)])) {
    graphics::lines(at[rows], table$loss[rows], type = "o", pch = 20L, col = colour[rows])
  }
  graphics::points(at[cv$best], table$loss[cv$best], cex = 2.2)
  # In the margin, where it hides nothing. A constant's loss is often far above the frame.
  constant <- sprintf("a constant (%.3g)", cv$constant.loss)
  graphics::legend(
    "bottom", c(paste("hidden", unique(sizes)), "no hidden layer", constant),
    col = c(colours, "grey40", "grey40"), lty = c(rep(1L, length(colours)), 2:3), bty = "n",
    inset = c(0, 1), xpd = TRUE, cex = 0.8, ncol = min(length(colours) + 2L, 4L)
  )
  invisible()
}

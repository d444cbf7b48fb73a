# The parts of the picture that have names.
drawn <- function(fit, ...) {
  withr::local_pdf(NULL)
  plot(fit, ...)
  grid::grid.force()
  parts <- c("weights", "numbers", "inputs", "outputs", "information")
  sapply(parts, grid::grid.get, simplify = FALSE)
}

test_that("a line's colour is its weight's sign, and its width the size", {
  parts <- drawn(untrained(y ~ a + b, toy, hidden = 0, startweights = c(-4, 0.5, 2)))
  expect_identical(parts$numbers$label, c("0.5", "2", "-4"))
  expect_identical(parts$weights$gp$col, unname(sign_colours[c(1, 1, 2)]))
  expect_false(is.unsorted(parts$weights$gp$lex, strictly = TRUE))
  expect_length(drawn(untrained(y ~ a + b, toy, hidden = 2, exclude = 3))$weights$x0, 8)
})

test_that("thirty long names are all shown, and numbers only where they fit", {
  wide <- as.data.frame(matrix(toy$a, 40, 30))
  names(wide) <- paste0(strrep("a_long_name_", 1:30 %% 8), "x", 1:30)
  parts <- drawn(untrained(y ~ ., cbind(wide, y = toy$y), hidden = 3))
  expect_true(all(endsWith(parts$inputs$label, paste0("x", 1:30))))
  expect_lt(max(nchar(parts$inputs$label)), 60)
  expect_length(parts$weights$x0, 97)
  expect_length(parts$numbers$label, 4)
})

test_that("neuralnet's arguments take effect", {
  fit <- untrained(y ~ a + b, toy, hidden = 2)
  theirs <- names(formals(asNamespace("neuralnet")$plot.nn))
  expect_identical(names(formals(plot.neuralnetc))[seq_along(theirs)], theirs)
  parts <- drawn(
    fit, rep = "best", intercept = FALSE, information = FALSE, show.weights = FALSE, x.entry = 0.3,
    col.hidden.synapse = "darkgreen", fontsize = 8, lwd = 2, main = "A title"
  )
  expect_identical(parts$weights$gp$col, rep("darkgreen", 6))
  expect_equal(min(as.double(parts$weights$x0)), 0.3 * 7)
  expect_null(parts$numbers)
  expect_null(parts$information)
  expect_error(drawn(fit, fontsize = "big"), "'fontsize'")
  expect_error(plot(fit, type = "trace", radius = 1), "'radius'")
})

test_that("a plot is saved, and never over a file", {
  withr::local_pdf(NULL)
  fit <- untrained(y ~ a, toy)
  file <- withr::local_tempfile()
  plot(fit, rep = 1, file = file)
  expect_identical(load(file), "weight.plot")
  expect_error(gwplot(fit, file = file), "already exists")
})

test_that("gwplot draws log-odds for a probability, and the plain slope otherwise", {
  axis <- function(...) {
    withr::local_pdf(NULL)
    gwplot(untrained(..., data = toy, hidden = 0, startweights = c(3, -0.87)), ylab = "mine")
    mean(par("usr")[3:4])
  }
  expect_equal(axis(y ~ a), -0.87)
  expect_equal(axis(hit ~ a, linear.output = FALSE), -0.87)
  fit <- untrained(y ~ a, toy, hidden = 2, act.fct = "tanh", linear.output = FALSE)
  slopes <- (predict(fit, toy["a"] + 1e-6) - predict(fit, toy["a"] - 1e-6)) / 2e-6
  expect_equal(c(input_effects(fit, 1, 1, 1)$values), c(slopes), tolerance = 1e-6)
})

fit <- ours(hit ~ a + b, toy, rep = 2, err.fct = "ce", linear.output = FALSE, likelihood = TRUE)

test_that("print is short, and summary adds the weights", {
  printed <- capture.output(print(fit))
  expect_lt(length(printed), 15)
  expect_match(printed, "2-1-1", all = FALSE)
  expect_match(printed, "2 of 2", all = FALSE)
  expect_output(print(summary(fit)), "Intercept")
  expect_identical(summary(fit)$runs$aic, fit$result.matrix["aic", ])
  expect_output(print(summary(fit, rep = 2)), "those of rep = 2. coef.. and predict.. use rep = 1")
  failed <- suppressWarnings(ours(y ~ a, toy, stepmax = 2, rep = 50))
  expect_output(print(summary(failed)), "0 of 50.*stepmax.*40 more")
})

test_that("the model generics and broom's verbs agree with the fit", {
  expect_identical(unname(coef(fit, rep = 2)), unlist(fit$weights[[2]]))
  expect_identical(unname(fitted(fit, rep = 2)), fit$net.result[[2]])
  expect_equal(c(fitted(fit) + residuals(fit)), as.double(toy$hit))
  expect_identical(tidy(fit)[4, 1:4], data.frame(
    term = "Intercept.to.hit", layer = 2L, from = "Intercept", to = "hit", row.names = 4L
  ))
  expect_identical(tidy(ours(y ~ a, toy, exclude = 3))$fixed, 1:4 == 3)
  expect_identical(glance(fit, rep = 2)$AIC, fit$result.matrix[["aic", 2]])
  expect_named(augment(fit), c(names(toy), ".fitted", ".resid", ".class"))
  two <- ours(y + z ~ a, toy)
  expect_identical(augment(two, toy["a"])$.fitted_z, two$net.result[[1]][, 2])
})

test_that("plots go to the current device, a page each", {
  folder <- withr::local_tempdir()
  saturated <- untrained(hit ~ a, toy, hidden = 0, linear.output = FALSE, startweights = c(-30, 60))
  expect_false(all(is.finite(saturated$generalized.weights[[1]])))
  withr::with_pdf(file.path(folder, "%d.pdf"), onefile = FALSE, {
    devices <- dev.list()
    plot(fit)
    plot(fit, rep = "best", fontsize = 8)
    plot(ours(y ~ a, toy, rep = 2, trace = TRUE), type = "trace")
    gwplot(fit, selected.covariate = "b", highlight = TRUE)
    gwplot(saturated)
    expect_identical(dev.list(), devices)
  })
  expect_length(list.files(folder), 6)
  expect_error(gwplot(fit, selected.covariate = "c"), "'selected.covariate'")
})

test_that("prediction() gives the right means", {
  means <- function(formula, table) {
    unname(suppressMessages(prediction(untrained(formula, table)))$data[, "y"])
  }
  table <- data.frame(a = c(1, 2, 3, 3, 2, 1, 2, 1, 3), y = c(1:8, 20))
  expect_equal(means(y ~ a, table), c(5, 14 / 3, 9))
  expect_equal(means(y ~ a + b, data.frame(a = c(1, 2, 1), b = 0, y = c(1, 5, 3))), c(2, 5))
  expect_equal(means(y ~ a, data.frame(a = 1, y = 1:2)), 1.5)
  counts <- transform(infert, y = case)
  expect_equal(means(y ~ parity + induced, counts), aggregate(y ~ parity + induced, counts, mean)$y)
  expect_message(
    tables <- prediction(untrained(y ~ a, table), list(`a line` = glm(y ~ a, data = table))),
    paste("Data Error:", sum((table$y - ave(table$y, table$a))^2) / 2, sep = "\t")
  )
  expect_named(tables, c("rep1", "data", "glm.a line"))
})

test_that("augment() takes a vector as the one row that predict() takes it for", {
  fit <- untrained(y ~ a + b, toy)
  expect_identical(augment(fit, c(a = 1, b = 2)), augment(fit, data.frame(a = 1, b = 2)))
})

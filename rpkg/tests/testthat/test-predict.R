fit <- ours(y ~ a + b, toy, hidden = 2, rep = 3)
expected <- fit$net.result[[1]]

test_that("columns are matched by name, and by position only where no name fits", {
  expect_identical(predict(fit, toy[c("b", "a")]), expected)
  expect_identical(predict(fit, as.matrix(toy[c("b", "a")])), expected)
  expect_identical(compute(fit, toy[c("b", "a")])$net.result, expected)
  expect_identical(predict(fit, cbind(toy$a, toy$b)), expected)
  expect_error(predict(fit, toy[c("b", "z")]), "lacks the column\\(s\\) 'a'")
  expect_error(predict(fit, matrix(0, 2, 3)), "lacks the column\\(s\\) 'a', 'b'")
  expect_warning(predict(fit, cbind(toy, a = 1)), "several columns named 'a'")
  expect_error(predict(fit, transform(toy, a = factor(a))), "'a' was .* number")
})

test_that("vectors, one-row matrices, lists, no rows and no data work", {
  one <- predict(fit, cbind(1, 2))
  expect_identical(predict(fit, c(1, 2)), one)
  expect_identical(predict(fit, c(b = 2L, a = 1L)), one)
  expect_identical(predict(fit, list(b = 2, a = 1)), one)
  expect_identical(predict(fit, cbind(z = 0, b = 2, a = 1)), one)
  expect_identical(predict(fit), expected)
  expect_identical(dim(predict(fit, toy[0, ])), c(0L, 1L))
  lone <- ours(y ~ log(a), toy)
  expect_identical(predict(lone, toy$a), lone$net.result[[1]])
})

test_that("missing values give missing predictions, as in neuralnet", {
  table <- data.frame(a = c(1, NA, Inf, 2), b = c(NaN, 1, 1, 2))
  expect_identical(predict(fit, table), neuralnet_method("predict")(fit, table))
  coded <- ours(y ~ group, toy)
  expect_identical(c(is.na(predict(coded, data.frame(group = c("mid", NA))))), c(FALSE, TRUE))
})

test_that("'rep' is a converged repetition or the best", {
  best <- which.min(fit$result.matrix["error", ])
  expect_identical(predict(fit, toy, rep = "best"), fit$net.result[[best]])
  for (bad in list(0, 4, NA, "worst", c(1, 4))) expect_error(predict(fit, toy, rep = bad), "'rep'")
  expect_error(predict(fit, toy, all.units = NA), "'all.units'")
  expect_error(predict(fit, sum), "'newdata'")
  expect_error(predict(fit, cbind("1", "2")), "'newdata'")
})

test_that("excluded weights count as 0", {
  sparse <- ours(y ~ a + b, toy, hidden = 2, exclude = c(1, 4))
  expect_identical(predict(sparse, toy), sparse$net.result[[1]])
})

test_that("new data are coded as the training data were", {
  coded <- ours(y ~ group + log(a), toy)
  outputs <- coded$net.result[[1]]
  expect_identical(predict(coded, transform(toy, group = as.character(group))), outputs)
  expect_identical(predict(coded, transform(toy, group = relevel(group, "high"))), outputs)
  expect_identical(predict(coded, coded$covariate), outputs)
  expect_error(
    predict(coded, data.frame(group = "top", a = 1)), "'group' has the level\\(s\\) 'top'"
  )
})

test_that("classes and probabilities have the response's own levels", {
  table <- transform(
    toy, size = cut(b, c(-Inf, -9, 0, Inf), c("tiny", "small", "big"), ordered_result = TRUE)
  )
  classifier <- ours(size ~ b, table, linear.output = FALSE)
  expect_identical(predict(classifier, table, type = "class"), table$size)
  shares <- predict(classifier, table, type = "prob")
  expect_identical(colnames(shares), c("big", "small"))
  expect_equal(rowSums(shares), rep(1, 40))
  expect_identical(colnames(shares)[max.col(shares)], as.character(table$size))

  binary <- ours(b > 0 ~ b, toy, linear.output = FALSE)
  expect_identical(predict(binary, toy, type = "class"), factor(toy$b > 0))
  expect_equal(predict(binary, toy, type = "prob")[, "TRUE"], c(predict(binary, toy)))
  expect_warning(expect_identical(predict(fit, toy, type = "class"), expected), "categorical")
})

test_that("weights that a user has damaged get an error", {
  for (weights in list(list(), 1:3, list("a"), rev(fit$weights[[1]]))) {
    broken <- fit
    broken$weights[[1]] <- weights
    expect_error(predict(broken, toy), "weights")
  }
})

test_that("data under another name is refused, not swapped for the training data", {
  fit <- neuralnet(case ~ parity + induced, infert, threshold = 1e6)
  expect_error(predict(fit, data = infert[1:3, ]), "'data'.*'newdata'")
  expect_error(predict(fit, new_data = infert[1:3, ]), "'new_data'")
})

test_that("compute() on a time series has neuralnet's bytes", {
  series <- ts(data.matrix(infert[1:9, c("parity", "induced", "age")]))
  results <- lapply(c("neuralnet", "neuralnetc"), function(package) {
    set.seed(1)
    fit <- getExportedValue(package, "neuralnet")(age ~ parity + induced, series, threshold = 1e6)
    getExportedValue(package, "compute")(fit, series)
  })
  expect_identical(results[[2]], results[[1]])
})

test_that("one class for labels that overlap comes with a warning", {
  fit <- neuralnet(am + vs ~ wt, mtcars, threshold = 1e9)
  expect_warning(predict(fit, mtcars, type = "class"), "any number of these labels")
})

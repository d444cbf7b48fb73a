test_that("a factor response has the right labels in any row order", {
  reversed <- iris[150:1, ]
  fit <- ours(Species ~ ., reversed, hidden = 2, linear.output = FALSE, threshold = 0.1)
  original <- theirs(Species ~ ., reversed, hidden = 2, linear.output = FALSE, threshold = 0.1)
  expect_same_fit(fit, original, c("weights", "net.result"))
  expect_identical(fit$model.list$response, levels(iris$Species))
  expect_identical(unname(fit$response[, "virginica"]), reversed$Species == "virginica")
  expect_gt(mean(predict(fit, iris, type = "class") == iris$Species), 0.95)
})

test_that("the left side is evaluated as arithmetic", {
  response <- function(formula) unname(untrained(formula, toy)$response)
  expect_identical(response(y^2 ~ a), cbind(toy$y^2))
  expect_identical(response(y / z ~ a), cbind(toy$y / toy$z))
  expect_identical(response(y - z + y * 2 ~ a), cbind(toy$y - toy$z, toy$y * 2))
  expect_identical(response(group %in% c("low", "mid") ~ a), cbind(toy$group != "high"))
  expect_same_fit(ours(cbind(y, z) ~ a, toy), theirs(y + z ~ a, toy))
})

test_that("what a network cannot fit is refused by name", {
  expect_error(neuralnet(group + y ~ a, toy), "'group' must stand alone")
  expect_error(neuralnet(y + 1 ~ a, toy), "constant 1")
  expect_error(neuralnet(y ~ a + offset(b), toy), "offset")
  expect_error(neuralnet(y ~ a - 1, toy), "intercept")
  expect_error(neuralnet(y ~ 0 + a, toy), "intercept")
  expect_error(neuralnet(y ~ 1, toy), "no predictors")
  expect_error(neuralnet(y ~ a + nowhere, toy), "'nowhere'")
  expect_error(neuralnet(y ~ rank(a), toy), "'rank\\(a\\)' cannot be computed from one row")
  expect_error(neuralnet(y ~ toy$a, toy), "cannot be computed from one row")
  expect_error(neuralnet(y ~ ., cbind(toy, a = 1)), "several columns named 'a'")
  expect_error(neuralnet(y ~ f, transform(toy, f = "x")), "'f' has only one level")
  expect_error(neuralnet(f ~ a, transform(toy, f = "x")), "'f' has only one class")
  expect_error(neuralnet(y ~ f, transform(toy, f = 1i)), "'f' is of type complex")
})

test_that("predictors are coded as model.matrix codes them", {
  table <- transform(toy, text = rep(c("u", "v"), 20))
  formulas <- c(
    y ~ group + a, y ~ log(a) + I(b^2), y ~ a * b, y ~ group * text, y ~ a:group, y ~ group / a,
    y ~ poly(a, 2) * text, y ~ (a + b + group)^2, y ~ factor(round(b))
  )
  for (formula in formulas) {
    expected <- model.matrix(formula, table)[, -1]
    rownames(expected) <- NULL
    fit <- untrained(formula, table)
    expect_identical(fit$covariate, expected)
    expect_equal(c(predict(fit, table[5, ])), fit$net.result[[1]][5])
  }
})

test_that("coding depends on neither contrasts, ordering, unused levels nor the locale", {
  withr::local_options(contrasts = c("contr.sum", "contr.poly"))
  table <- data.frame(
    y = 1:4, rank = ordered(c("b", "a", "b", "a"), c("b", "unused", "a")),
    text = c("a", "B", "c", "a"), flag = c(TRUE, FALSE, TRUE, TRUE)
  )
  expect_identical(
    untrained(y ~ ., table)$covariate,
    cbind(ranka = c(0, 1, 0, 1), texta = c(1, 0, 0, 1), textc = c(0, 0, 1, 0), flag = c(1, 0, 1, 1))
  )
})

test_that("what a transform learns in training is kept for prediction", {
  power <- 2
  fit <- untrained(y ~ I(a - mean(a)) + exp(scale(b)) + I(a^power), toy)
  power <- 3
  expect_equal(c(predict(fit, toy[1:3, ])), fit$net.result[[1]][1:3])
  fit <- untrained(y ~ as.numeric(group), toy)
  expect_identical(predict(fit, transform(toy, group = relevel(group, "high"))), predict(fit))
})

test_that("dates and durations count as numbers, and keep their kind and units", {
  table <- data.frame(y = 1:3, day = as.Date("1970-01-01") + 1:3)
  table$wait <- as.difftime(1:3, units = "hours")
  fit <- untrained(y ~ ., table)
  expect_identical(fit$covariate, cbind(day = c(1, 2, 3), wait = c(1, 2, 3)))
  units(table$wait) <- "mins"
  expect_equal(predict(fit, table), fit$net.result[[1]])
  expect_error(predict(fit, transform(table, day = as.POSIXct(day))), "'day' was .* date")
})

test_that("values that are not finite are named, with their first row", {
  for (value in c(NA, NaN, Inf, -Inf)) {
    for (column in c("b", "y")) {
      table <- toy
      table[c(7, 9), column] <- value
      expect_error(
        neuralnet(y ~ a + b, table), sprintf("'%s' of 'data' has %s in row 7", column, value)
      )
    }
  }
  table <- toy
  table$group[3] <- NA
  expect_error(neuralnet(y ~ group, table), "'group' of 'data' has NA in row 3")
  expect_error(neuralnet(group ~ a, table), "'group' of 'data' has NA in row 3")
  expect_error(neuralnet(y ~ log(a), xor_data), "'log\\(a\\)' of 'data' has -Inf in row 1")
  expect_no_error(neuralnet(y ~ a, table))
})

test_that("a column name stays a name, whatever it holds", {
  names <- c("my x", "it's \"so\"", "back`tick", "stop('run')", "a + b", "%s\\n", "if")
  plain <- stats::setNames(as.data.frame(matrix(sin(1:70), 10)), paste0("x", 1:7))
  plain$y <- 1:10
  for (table in list(plain, transform(plain, x4 = x4 > 0, x3 = letters[1 + (x3 > 0)]))) {
    odd <- stats::setNames(table, c(names, "y"))
    expected <- predict(untrained(y ~ ., table), table)
    for (formula in c(y ~ ., y ~ . + 1)) {
      fit <- untrained(formula, odd)
      expect_identical(predict(fit, rev(odd)), expected)
      path <- write_model(fit, withr::local_tempfile())
      expect_identical(predict(read_model(path), rev(odd)), expected)
    }
  }
})

test_that("thousands of columns are taken", {
  wide <- as.data.frame(matrix(sin(1:60003), 3))
  expect_identical(dim(untrained(V1 ~ ., wide)$covariate), c(3L, 20000L))
})

test_that("numbers that were read as text are not taken for categories", {
  cars <- transform(mtcars, hp = replace(hp, 3, "?"), cyl = as.character(cyl))
  expect_error(neuralnet(am ~ hp, cars), "'hp' holds numbers as text, and '?'", fixed = TRUE)
  expect_identical(ncol(neuralnet(am ~ factor(hp), cars, threshold = 1e9)$covariate), 21L)
  expect_identical(ncol(neuralnet(am ~ cyl, cars, threshold = 1e9)$covariate), 2L)
})

test_that("formatted numbers and dates are not taken for categories", {
  kinds <- c(
    "%d,5" = "numbers", "$%d,000.50" = "numbers", "%d %%" = "numbers", "%d.5" = "numbers",
    "2020-01-%02d 10:00" = "dates", "%d/1/2020" = "dates"
  )
  for (template in names(kinds)) {
    data <- data.frame(n = 1:12, text = sprintf(template, 1:12))
    expect_error(neuralnet(n ~ text, data), paste("predictor 'text' holds", kinds[[template]]))
    expect_error(neuralnet(text ~ n, data), paste("response 'text' holds", kinds[[template]]))
    expect_identical(ncol(untrained(factor(text) ~ n, data)$response), 12L)
  }
})

test_that("whole numbers as text may name classes", {
  data <- data.frame(n = 1:12, text = as.character(1:12))
  expect_identical(ncol(untrained(text ~ n, data)$response), 12L)
  data$text[3] <- "?"
  expect_error(neuralnet(text ~ n, data), "'text' holds numbers as text, and '?'", fixed = TRUE)
})

test_that("a transform that depends on other rows is refused even if few rows show it", {
  data <- transform(toy, rare = replace(rep("a", 40), 5, "b"))
  expect_error(neuralnet(y ~ as.numeric(factor(rare)), data), "cannot be computed from one row")
})

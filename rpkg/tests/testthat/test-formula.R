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
  expect_error(neuralnet(y ~ a + nowhere, toy), "'nowhere'")
  expect_error(neuralnet(y ~ rank(a), toy), "'rank\\(a\\)' cannot be computed from one row")
  expect_error(neuralnet(y ~ toy[, 1], toy), "one row.*write its name")
  expect_error(neuralnet(y ~ log(toy$a), toy), "Write log(a).", fixed = TRUE)
  expect_error(neuralnet(toy$y ~ toy$a + toy[["b"]], toy), "write y ~ a + b.", fixed = TRUE)
  expect_error(neuralnet(y ~ ., cbind(toy, a = 1)), "several columns named 'a'")
  expect_error(neuralnet(y ~ f, transform(toy, f = "x")), "'f' has only one level")
  expect_error(neuralnet(f ~ a, transform(toy, f = "x")), "'f' has only one class")
  expect_error(neuralnet(y ~ f, transform(toy, f = 1i)), "'f' is of type complex")
})

test_that("what neuralnet lets pass has its bytes, and at most a warning", {
  table <- cbind(toy, b = 1, a = toy$a, z = 0)
  cases <- list(
    intercept = y ~ a - 1, intercept = y ~ 0 + a, intercept = y ~ -1 + a,
    offset = y ~ a + offset(a), "no predictors" = y ~ 1,
    "among the predictors" = y ~ y + a, "several columns named 'b'" = y ~ b,
    "no column 'nope'" = y ~ a - nope
  )
  for (i in seq_along(cases)) {
    expect_warning(fit <- ours(cases[[i]], table), names(cases)[i])
    original <- theirs(cases[[i]], table)
    expect_same_fit(fit, original)
    expect_identical(predict(fit, toy), predict(original, toy))
  }
  for (formula in c(y ~ a, y ~ -b + a + NULL, y ~ (a + hit) - (hit - a), get("y") ~ a)) {
    expect_no_warning(expect_parity(formula, table))
  }
  expect_parity(y ~ log(a) + b, model.frame(y ~ log(a) + b, toy))
})

test_that("terms come in the order of terms()", {
  summand <- function() {
    parts <- sample(c("a", "b", "z", "group", "text", "log(a)", "(b + text)", "(z - b)"), 3)
    forms <- c("%s", "%s:%s", "%s * %s", "%s / %s", "(%s + %s + %s)^2", "%s:%s:%s", "%s %%in%% %s")
    suppressWarnings(sprintf(sample(forms, 1), parts[1], parts[2], parts[3]))
  }
  table <- transform(toy, text = rep(c("u", "v"), 20))
  withr::local_seed(1)
  for (i in 1:100) {
    signs <- sample(c("+", "-"), 4, TRUE, c(3, 1))
    right <- paste(signs, replicate(4, summand()), collapse = " ")
    formula <- as.formula(paste("y ~ exp(b)", right))
    expected <- model.matrix(formula, table)[, -1, drop = FALSE]
    rownames(expected) <- NULL
    expect_identical(untrained(formula, table)$covariate, expected, info = deparse1(formula))
  }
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
  expect_no_error(untrained(y ~ a, table))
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
  wide$V2 <- c("u", "v", "u")
  pasted <- paste("V1 ~", paste(names(wide)[-(1:2)], collapse = " + "))
  expect_identical(dim(untrained(pasted, wide)$covariate), c(3L, 19999L))
  fit <- untrained(V1 ~ . - V3, wide)
  expect_identical(predict(fit, wide), predict(fit))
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
    "2020-01-%02d 10:00" = "dates", "%d/1/2020" = "dates", "%d kg" = "numbers",
    "%02d Jan 2020" = "dates", "%d 000,5" = "numbers"
  )
  for (template in names(kinds)) {
    data <- data.frame(n = 1:12, text = sprintf(template, 1:12))
    expect_error(neuralnet(n ~ text, data), paste("predictor 'text' holds", kinds[[template]]))
    expect_warning(untrained(text ~ n, data), paste("response 'text' holds", kinds[[template]]))
    expect_identical(ncol(untrained(factor(text) ~ n, data)$response), 12L)
  }
})

test_that("whole numbers as text may name classes", {
  data <- data.frame(n = 1:12, text = as.character(1:12))
  expect_identical(ncol(untrained(text ~ n, data)$response), 12L)
  data$text[3] <- "?"
  expect_warning(untrained(text ~ n, data), "'text' holds numbers as text, and '?'", fixed = TRUE)
})

test_that("a transform that depends on other rows is refused even if few rows show it", {
  data <- transform(toy, rare = replace(rep("a", 40), 5, "b"))
  expect_error(neuralnet(y ~ as.numeric(factor(rare)), data), "cannot be computed from one row")
})

test_that("identifiers and misread factors are refused, and codes are not", {
  data <- data.frame(y = 1:60, id = paste0("p", 1:60), zip = sprintf("%05d", 1:12 * 701))
  data$comma <- factor(paste0(1:12, ",5"))
  data$dose <- factor(1:12 / 2)
  expect_error(neuralnet(y ~ id, data), "'id' has a level of its own in most rows")
  expect_error(neuralnet(y ~ comma, data), "'comma' holds numbers as text")
  fit <- untrained(y ~ zip + dose + factor(comma) + factor(id), data)
  expect_identical(ncol(fit$covariate), 92L)
  many <- data.frame(y = 0, id = 1:20000)
  expect_error(neuralnet(y ~ factor(id), many), "would take 19999 columns")
  expect_error(neuralnet(factor(id) ~ y, many), "would take 20000 columns")
})

test_that("a function that fills gaps from the other rows is refused", {
  impute <- function(x) replace(x, is.na(x), mean(x, na.rm = TRUE))
  gapped <- transform(toy, a = replace(a, 7, NA))
  for (data in list(toy, gapped)) {
    expect_error(neuralnet(y ~ impute(a), data), "cannot be computed from one row")
  }
  fit <- untrained(y ~ ifelse(is.na(a), mean(a, na.rm = TRUE), a), gapped)
  expect_identical(c(predict(fit, gapped[7, ])), predict(fit)[7])
})

test_that("a fit keeps its own copy of the functions in its formula, and nothing else", {
  make <- function() {
    ballast <- runif(1e6)
    k <- 2
    halve <- function(x, times) if (times) halve(x / k, times - 1) else x
    sc <- function(x) halve(x, 2)
    fit <- neuralnet(y ~ sc(a) + group + I(b - mean(ballast)), toy, threshold = 1e10)
    k <- 3
    sc <- NULL
    fit
  }
  fit <- make()
  expect_identical(fit$covariate[, 1], toy$a / 4)
  expect_identical(predict(fit, toy), predict(fit))
  expect_lt(length(serialize(fit, NULL)), 1e5)

  path <- withr::local_tempfile()
  withr::local_envvar(FIT = path)
  in_new_r({
    k <- 2
    sc <- function(x) x / k
    saveRDS(neuralnet(am ~ sc(wt), mtcars, threshold = 1e10), Sys.getenv("FIT"))
  })
  saved <- readRDS(path)
  expect_identical(predict(saved, mtcars), predict(saved))
})

test_that("a constant column that was scaled is called constant", {
  data <- transform(toy[c("y", "a")], k = 5)
  expect_error(neuralnet(y ~ ., scale(data)), "'k' is NaN in every row, as a constant")
  expect_error(neuralnet(y ~ a + scale(k), data), "'scale\\(k\\)' is NaN in every row")
})

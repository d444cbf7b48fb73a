cars <- as.data.frame(scale(mtcars))
fit <- ours(mpg ~ wt + hp, cars)

test_that("blank and automatic names go by position, in silence", {
  original <- theirs(mpg ~ wt + hp, cars)
  unnamed <- cbind(0.3, 0.6)
  tables <- list(
    cbind(0.3, hp = 0.6), cbind(wt = 0.3, 0.6), data.frame(unnamed), as.data.frame(unnamed),
    as.data.frame(cbind(0.3, hp = 0.6))
  )
  for (table in tables) {
    expect_identical(expect_silent(compute(fit, table)), neuralnet::compute(original, table))
  }
})

test_that("a forecast's row of unnamed lags and named seasons works, as nnfor builds it", {
  inputs <- stats::setNames(cars[2:6], c("X1", "X3", "X12", "D1.1", "D1.2"))
  series <- as.matrix(cbind(Y = cars$mpg, inputs))
  fits <- expect_parity(Y ~ X1 + X3 + X12 + D1.1 + D1.2, series, rep = 2, threshold = 1)
  lags <- c(0.1, 0.2, 0.3)
  for (row in list(cbind(rbind(lags), series[1, 5:6, drop = FALSE]), rbind(c(lags, 0, 1)))) {
    expected <- neuralnet::compute(fits$theirs, row, 2)
    expect_identical(expect_silent(compute(fits$ours, row, 2)), expected)
  }
})

test_that("names that belong elsewhere are refused, and new ones are paired aloud", {
  named <- function(...) stats::setNames(cars[c("wt", "hp")], c(...))
  expect_error(predict(fit, cars[c("qsec", "drat")]), "reads 'wt', 'hp'.* has 'qsec', 'drat'")
  for (names in list(c("HP", "WT"), c("h.p", "w_t"), c("hp", ""), c("wt", "power"))) {
    expect_error(predict(fit, named(names)), "lacks the column")
  }
  expect_warning(answer <- predict(fit, named("p", "q")), "'p' as 'wt', 'q' as 'hp'")
  expect_identical(answer, predict(fit))
})

test_that("a row with a gap gives a missing prediction, whatever hides the gap", {
  data <- transform(toy[1:4, ], a = replace(a, 1, NA), group = replace(group, 2, NA))
  for (act.fct in c("logistic", "tanh", "relu", "softplus")) {
    coded <- untrained(hit ~ a + group, toy, hidden = 2, act.fct = act.fct, exclude = c(2, 6))
    expect_identical(c(is.na(predict(coded, data))), c(TRUE, TRUE, FALSE, FALSE))
    expect_identical(is.na(predict(coded, data, type = "class")), c(TRUE, TRUE, FALSE, FALSE))
  }
})

test_that("a level is the same level in any encoding and locale", {
  undeclared <- function(x) `Encoding<-`(x, "unknown")
  text <- c("Z\u00fcrich", "Bern", "\u00e9lev\u00e9")
  latin1 <- iconv(text, "UTF-8", "latin1")
  forms <- list(text, undeclared(text), latin1, undeclared(latin1))
  frame <- function(form, as) stats::setNames(data.frame(1:3, as(form), 3:1), c("y", "f", form[1]))
  expected <- untrained(y ~ . + I(f == "Bern"), frame(text, identity))
  for (locale in c(Sys.getlocale("LC_CTYPE"), "C")) {
    withr::local_locale(LC_CTYPE = locale)
    for (form in forms) {
      trained <- untrained(y ~ . + I(f == "Bern"), frame(form, identity))
      expect_identical(unname(trained$covariate), unname(expected$covariate))
      for (other in forms) {
        expect_identical(predict(trained, frame(other, factor)), predict(expected))
      }
      is_first <- function(x) x == form[1]
      compared <- untrained(y ~ is_first(f) + I(f == form[3]), frame(text, identity))
      expect_identical(unname(compared$covariate), cbind(c(1, 0, 0), c(0, 0, 1)))
      data <- data.frame(y = 1:3, f = sort(form))
      classes <- untrained(f ~ y, data)
      original <- theirs(f ~ y, data, threshold = 1e10)
      expect_same_fit(classes, original, c("response", "model.list", "net.result"))
      expect_true(all(predict(classes, type = "class") %in% form))
    }
  }
})

test_that("levels that are numbers do not depend on how numbers print", {
  data <- data.frame(y = 1:3, k = c(0.5, 1.5, 1e5))
  expected <- untrained(y ~ factor(k), data)
  withr::local_options(OutDec = ",", scipen = 100)
  expect_identical(untrained(y ~ factor(k), data)$covariate, expected$covariate)
  expect_identical(predict(expected, data), predict(expected))
})

test_that("64-bit integers are read as their values, with bit64 loaded or not", {
  path <- withr::local_tempfile()
  withr::local_envvar(DATA = path)
  saveRDS(data.frame(y = bit64::as.integer64(1:3), n = bit64::as.integer64(c(8, -2, 3e9))), path)
  printed <- in_new_r({
    data <- readRDS(Sys.getenv("DATA"))
    fit <- neuralnet(y ~ n, data, threshold = 1e300)
    cat(fit$response, fit$covariate, compute(fit, data$n)$neurons[[1]][, 2])
  })
  expect_identical(printed, "1 2 3 8 -2 3e+09 8 -2 3e+09")
  expect_identical(predict(fit, bit64::as.integer64(c(8, 2))), predict(fit, c(8, 2)))

  ids <- data.frame(y = 1:3, id = bit64::as.integer64(paste0("12345678901234567", 1:3)))
  coded <- untrained(y ~ factor(id), ids)
  expect_identical(unname(coded$covariate), cbind(c(0, 1, 0), c(0, 0, 1)))
  for (model in list(coded, read_model(write_model(coded, path)))) {
    expect_identical(c(predict(model, ids[3:1, ])), predict(coded)[3:1])
    expect_error(predict(model, data.frame(id = ids$id + 3L)), "unseen")
  }
})

test_that("labelled columns have neuralnet's bytes, with vctrs loaded and haven not", {
  loadNamespace("vctrs")
  labelled <- function(x) {
    structure(x, labels = c(low = x[1]), class = c("haven_labelled", "vctrs_vctr", typeof(x)))
  }
  data <- infert[c("case", "parity", "induced")]
  data[] <- lapply(data, labelled)
  fits <- expect_parity(case ~ parity + induced, data, threshold = 1)
  expect_identical(compute(fits$ours, data), neuralnet::compute(fits$theirs, data))
  data$text <- labelled(as.character(infert$education))
  coded <- untrained(case ~ log(parity) + text, data)
  expect_identical(predict(coded, data), predict(coded))
})

test_that("rows are chosen as lm() chooses them", {
  data <- transform(toy, a = replace(a, c(3, 9), NA), w = replace(z, 5, NA), unused = NA)
  data$group[7] <- NA
  formula <- y ~ scale(a) + group
  subsets <- list(NULL, data$group != "low", c(40:1, 1), -(1:4), as.character(2:30))
  for (subset in subsets) {
    for (na.action in list(na.omit, "na.exclude")) {
      chosen <- if (is.logical(subset)) which(subset) else subset
      arguments <- list(formula, data, subset = chosen, na.action = na.action, weights = data$w)
      model <- do.call(lm, arguments)
      design <- build_design(formula, data, subset, na.action, data$w)
      expect_identical(design$predictors$matrix, model.matrix(model)[, -1])
      expect_identical(design$weights, weights(model)[!is.na(weights(model))])
      expect_identical(design$na.action, model$na.action)
      expect_identical(design$data$z, data$z[design$rows])
    }
  }
  expect_error(build_design(formula, data, 8:20), "has NA in row 9.*na.action = na.omit")
  expect_error(build_design(formula, data, c(TRUE, FALSE)), "'subset' must be")
  expect_error(build_design(formula, data, 41), "'subset' must be")
  expect_error(build_design(formula, data, FALSE), "leaves no rows")
  expect_error(build_design(y ~ unused, data, NULL, na.omit), "'unused' is missing in every row")
  expect_error(build_design(formula, data, NULL, nrow), "'na.action' must return")
})

test_that("na.exclude pads the fitted values and the residuals, as in lm()", {
  formula <- Ozone ~ scale(Wind) + factor(Month)
  model <- lm(formula, airquality, subset = Month != 6, na.action = na.exclude)
  net <- neuralnet(
    formula, airquality, 0,
    threshold = 1e-6, algorithm = "lbfgs", subset = Month != 6, na.action = na.exclude
  )
  expect_equal(drop(fitted(net)), fitted(model), tolerance = 1e-6)
  expect_equal(drop(residuals(net)), residuals(model), tolerance = 1e-6)
})

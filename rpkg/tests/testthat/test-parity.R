test_that("each of neuralnet's algorithms gives its bytes", {
  for (algorithm in c("rprop+", "rprop-", "sag", "slr", "backprop")) {
    expect_parity(
      y + z ~ a + b, toy,
      hidden = c(3, 2), rep = 2, threshold = 0.1, algorithm = algorithm, learningrate = 0.01
    )
  }
})

test_that("activations, errors, fixed weights and criteria give neuralnet's bytes", {
  expect_parity(y ~ a + b, toy, hidden = 0)
  expect_parity(y ~ a, toy, act.fct = "tanh", linear.output = FALSE)
  expect_parity(hit ~ a + b, toy, err.fct = "ce", linear.output = FALSE, likelihood = TRUE)
  expect_parity(y ~ a + b, toy, hidden = 2, exclude = c(5, 2), constant.weights = 0.5)
  expect_parity(y ~ a + b, toy, hidden = 2, exclude = rbind(c(1, 2, 1)), likelihood = TRUE)
  expect_parity(y ~ a + b, toy, startweights = 1:5)
  expect_parity(y ~ a + b, toy, startweights = 1:5, threshold = 1e10)
  expect_parity(y ~ a + b, toy, learningrate.limit = c(1e-6, 50), learningrate.factor = NULL)
})

test_that("the signature begins as neuralnet's, and the call is recorded alike", {
  original <- as.list(formals(neuralnet::neuralnet))
  expect_identical(as.list(formals(neuralnet))[seq_along(original)], original)
  fit <- neuralnet(y ~ a, toy, 2, thresh = 1e10)
  expect_identical(
    fit$call, quote(neuralnet(formula = y ~ a, data = toy, hidden = 2, threshold = 1e10))
  )
  expect_identical(class(fit), "nn")
})

test_that("data as users have them give neuralnet's result and predictions", {
  numbers <- toy[c("a", "b", "y")]
  tables <- list(
    tibble::as_tibble(numbers), data.table::as.data.table(numbers), as.matrix(numbers),
    numbers[40:1, ], `rownames<-`(numbers, paste0("row", 1:40)), numbers[7, ],
    numbers[1:2, ], data.frame(a = 1:2, b = 2:1, y = c(0.2, 0.4)),
    transform(numbers, a = as.integer(3 * a), b = b > 0), transform(numbers, y = y > 0.5),
    transform(numbers, a = a > 1, b = b > 0, y = as.integer(y > 0.5)),
    within(numbers, a <- scale(a)), within(numbers, y <- scale(y)), transform(numbers, a = I(a))
  )
  for (table in tables) {
    for (formula in c(y ~ ., y ~ a)) {
      for (hidden in c(0, 2)) {
        fits <- suppressWarnings(expect_parity(formula, table, hidden = hidden, threshold = 0.5))
        expect_bytes(predict(fits$ours, table), predict(fits$theirs, table))
        expect_bytes(compute(fits$ours, table), neuralnet::compute(fits$theirs, table))
      }
    }
  }
  expect_parity(y ~ a + b, as.list(numbers))
  expect_parity("y ~ . - b", numbers)
  expect_parity(y ~ day, data.frame(day = as.Date("1970-01-01") + 1:4, y = 1:4), threshold = 1e10)
})

test_that("names that are not ASCII give neuralnet's result", {
  skip_if_not(l10n_info()$`UTF-8`)
  table <- stats::setNames(toy[1:3], c("gr\u00f6\u00dfe", "\u6570", "\u00e9t\u00e9"))
  expect_parity("\u00e9t\u00e9 ~ .", table)
})

test_that("responses give neuralnet's result", {
  expect_parity(Species ~ ., iris, hidden = 0)
  expect_parity(Species ~ ., `rownames<-`(iris, 151:300)[1:100, ], hidden = 0)
  expect_parity(Species == "setosa" ~ ., iris, hidden = 0)
  expect_parity((Species == "setosa") + (Sepal.Width > 3L) ~ Petal.Width, iris, threshold = 1)
  expect_parity(log(y) + I(z^2) + hit ~ a, toy, threshold = 1)
  expect_parity(`my y` ~ a, data.frame(`my y` = toy$y, a = toy$a, check.names = FALSE))
})

test_that("options(matprod) is honoured", {
  for (matprod in c("internal", "blas", "default.simd")) {
    withr::local_options(matprod = matprod)
    fits <- expect_parity(y + z ~ a + b, toy, hidden = 5, algorithm = "sag", threshold = 0.1)
    expect_bytes(predict(fits$ours, toy), predict(fits$theirs, toy))
  }
})

test_that("lifesign prints what neuralnet prints", {
  printed <- function(trainer, ...) {
    text <- paste(capture_messages(suppressWarnings(trainer(y ~ a + b, toy, ...))), collapse = "")
    gsub("time: [0-9.]+", "time: ", text)
  }
  cases <- list(
    list(lifesign = "minimal", rep = 10, hidden = c(2, 10), threshold = 0.5, likelihood = TRUE),
    list(lifesign = "full", lifesign.step = 7, hidden = 2, rep = 2, stepmax = 12345678),
    list(lifesign = "full", lifesign.step = 1, stepmax = 5),
    list(lifesign = "minimal", stepmax = 5, algorithm = "slr")
  )
  for (case in cases) {
    expect_identical(do.call(printed, c(ours, case)), do.call(printed, c(theirs, case)))
  }
})

test_that("neuralnet's help-page examples give the same bytes under both packages", {
  withr::local_pdf(NULL)
  run_example <- function(code, package) {
    scope <- list2env(
      mget(getNamespaceExports("neuralnet"), asNamespace(package)), parent = globalenv()
    )
    scope$library <- function(...) NULL
    values <- withr::with_seed(2, lapply(code, function(line) {
      utils::capture.output(value <- suppressMessages(suppressWarnings(eval(line, scope))))
      # neuralnet's group means are wrong on these pages too. test-methods.R checks ours.
      if (is_call_to(line, "prediction")) value$data[, "SUM"] <- 0
      if (inherits(value, "nn")) unclass(value)[promised] else value
    }))
    # neuralnet's intervals are wrong too. test-confidence.R checks ours.
    is_other <- grepl("^((gw)?plot|confidence.interval)\\(", vapply(code, deparse1, ""))
    values[!is_other & !vapply(values, inherits, NA, c("glm", "function"))]
  }
  pages <- 0
  for (page in tools::Rd_db("neuralnet")) {
    code <- parse(text = utils::capture.output(tools::Rd2ex(page)))
    pages <- pages + (length(code) > 0)
    expect_bytes(run_example(code, "neuralnetc"), run_example(code, "neuralnet"))
  }
  expect_gte(pages, 7)
})

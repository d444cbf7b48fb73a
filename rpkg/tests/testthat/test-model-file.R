table <- transform(toy, day = as.Date("2020-01-01") + 1:40, count = rep(c(4, 1e5), 20))

round_trip <- function(fit) read_model(write_model(fit, withr::local_tempfile()))

saved_text <- function(fit) readLines(write_model(fit, withr::local_tempfile()))

read_text <- function(text) {
  path <- withr::local_tempfile()
  writeBin(if (is.raw(text)) text else charToRaw(text), path)
  read_model(path)
}

version_1 <- paste(readLines(test_path("model-version-1.json")), collapse = "\n")

test_that("a loaded model has the same weights, predicts the same and saves the same", {
  formulas <- c(
    y + z ~ a + b, group ~ a, hit ~ log(a) * group, y ~ scale(day) + I(-b^2 / max(a)) + log(a, 3),
    y ~ factor(count) + factor(b > 0) + hit,
    y ~ I(group == "mid") + ifelse(b > 0, a, pi) + log(a, 2),
    y ~ poly(a, 4) * hit + poly(b, 2, raw = TRUE) + pmax(a, b, 1),
    y ~ relevel(group, "mid") + factor(count, levels = c(1e5, 4)) + round(digits = 1, x = a)
  )
  for (formula in formulas) {
    fit <- ours(
      formula, table, hidden = c(2, 2), rep = 2, exclude = 2, threshold = 1, likelihood = TRUE
    )
    loaded <- round_trip(fit)
    expect_same_fit(loaded, fit, c("weights", "startweights", "result.matrix", "model.list"))
    expect_bytes(predict(loaded, rev(table), rep = 2), predict(fit, table, rep = 2))
    expect_identical(compute(loaded, table), compute(fit, table))
    expect_identical(runs(loaded), runs(fit))
    expect_identical(saved_text(loaded), saved_text(fit))
  }
})

test_that("tests of membership and for gaps treat a gap as the fit does", {
  formula <- y ~ I(group %in% c("low", "high", "other")) + I(count %in% 4) + is.na(group) +
    as.integer(3 * a) + log(base = 3, a)
  fit <- untrained(formula, table)
  new <- table[1:6, ]
  new[1, c("group", "count")] <- NA
  expect_false(anyNA(predict(fit, new)))
  expect_bytes(predict(round_trip(fit), new), predict(fit, new))
})

test_that("classes, activations and unconverged repetitions are kept", {
  fit <- ours(group ~ a, toy, hidden = 0, act.fct = "relu", output.act.fct = "logistic")
  expect_identical(predict(round_trip(fit), toy, type = "class"), predict(fit, type = "class"))
  diverged <- suppressWarnings(
    ours(y ~ a, toy, hidden = 0, algorithm = "backprop", learningrate = 9)
  )
  expect_identical(runs(round_trip(diverged)), runs(diverged))
  expect_error(resume(round_trip(fit), 1e6), "training data")
  expect_output(print(round_trip(fit)), "group ~ a")
})

test_that("floats are exact", {
  withr::local_options(OutDec = ",")
  awkward <- c(-0, 5e-324, 2^-1022, 0.1 + 0.2, 1 / 3, 2^53 + 2, -2^31, 2^63, 1e22, 1e23)
  weights <- c(awkward, withr::with_seed(1, rnorm(491) * 10^runif(491, -300, 0)))
  fit <- untrained(V1 ~ ., as.data.frame(matrix(0, 1, 501)), hidden = 0, startweights = weights)
  expect_bytes(unlist(round_trip(fit)$weights), weights)
})

test_that("a version 1 file is read", {
  model <- read_text(version_1)
  new <- data.frame(f = c("u", "v"), a = exp(1:2))
  expect_equal(c(predict(model, new)), 1 + 2 * plogis(0.5 - 1:2 + 0.25 * 0:1))
  expect_error(predict(model, data.frame(f = "w", a = 1)), "'f' has the level\\(s\\) 'w'")
})

test_that("what the file cannot hold is refused, and the old file is kept", {
  path <- withr::local_tempfile(lines = "old")
  log <- function(x) base::log(pmax(x, 1e-9)) # the same on the training data
  expect_error(write_model(untrained(y ~ a, toy, act.fct = sin), path), "custom 'act.fct'")
  expect_error(write_model(untrained(y ~ cbind(a, b), toy), path), "'cbind\\(a, b\\)'")
  expect_error(write_model(untrained(y ~ pmax(a, na.rm = TRUE), toy), path), "with na.rm")
  expect_error(write_model(untrained(y ~ gamma(a), toy), path), "'gamma\\(a\\)'")
  expect_error(write_model(untrained(y ~ log(a), toy), path), "'log\\(a\\)'")
  expect_error(write_model(untrained(y ~ a, toy), file.path(path, "x")), "'path'")
  expect_identical(readLines(path), "old")
})

test_that("a mutated file is either refused as damaged or is a working model", {
  withr::local_seed(1)
  values <- c(
    "null", "true", "-1", "0", "1.5", "1e999", "\"\"", "\"NaN\"", "[]", "{}", "[[1]]", "[null]"
  )
  tokens <- gregexpr("\"[^\"]*\"|-?[0-9.]+|null|\\[[^][]*\\]|\\{[^{}]*\\}", version_1)[[1]]
  leaves <- gregexpr("\"[^\"]*\"|-?[0-9.]+|null", version_1)[[1]]
  starts <- c(tokens, leaves)
  ends <- starts + c(attr(tokens, "match.length"), attr(leaves, "match.length"))
  mutants <- lapply(sample(length(starts), 600, TRUE), function(i) {
    paste0(substr(version_1, 1, starts[i] - 1), sample(values, 1), substring(version_1, ends[i]))
  })
  bytes <- charToRaw(version_1)
  flipped <- replicate(200, simplify = FALSE, {
    replace(bytes, sample(length(bytes), 1), as.raw(sample(0:255, 1)))
  })
  outcomes <- vapply(c(mutants, flipped), FUN.VALUE = "", function(text) {
    tryCatch(
      {
        model <- read_text(text)
        capture.output(summary(model))
        paste("predicted", nrow(predict(model, data.frame(a = 1, f = "u"))))
      },
      condition = conditionMessage
    )
  })
  understood <- "^predicted 1$|cannot be read as a model file|'newdata'|unseen in"
  expect_identical(grep(understood, outcomes, invert = TRUE, value = TRUE), character())
  expect_gt(sum(outcomes == "predicted 1"), 10)
})

test_that("a model that was read predicts classes only if the fit did", {
  path <- withr::local_tempfile()
  fit <- untrained(y ~ a + b, xor_data)
  loaded <- read_model(write_model(fit, path))
  expect_identical(predict(loaded, xor_data, type = "class"), predict(fit, type = "class"))
  loaded <- read_model(write_model(untrained(y ~ a, toy), path))
  expect_warning(predict(loaded, toy, type = "class"), "needs a categorical")
})

test_that("writing over a model keeps its permissions and the links to it", {
  skip_on_os("windows")
  path <- write_model(untrained(y ~ a, toy), withr::local_tempfile())
  link <- withr::local_tempfile()
  file.symlink(path, link)
  Sys.chmod(path, "600")
  write_model(untrained(y ~ b, toy), link)
  expect_identical(read_model(path)$model.list$variables, "b")
  expect_identical(format(file.mode(path)), "600")
})

test_that("a link to no file yet is followed, and a pipe or a read-only file is left alone", {
  skip_on_os("windows")
  fit <- untrained(y ~ a, toy)
  withr::local_dir(withr::local_tempdir())
  file.symlink("target", "link")
  write_model(fit, "link")
  expect_identical(Sys.readlink("link"), "target")
  file.symlink("loop", "loop")
  expect_error(write_model(fit, "loop"), "loop of links")
  close(fifo("pipe", "w+"))
  for (path in c("pipe", ".")) {
    expect_error(write_model(fit, path), "must name a regular file")
    expect_error(read_model(path), "not a file")
  }
  expect_error(read_model("absent"), "not a file")
  Sys.chmod("target", "400")
  if (file.access("target", 2) != 0) expect_error(write_model(fit, "link"), "read-only")
  expect_setequal(dir(all.files = TRUE, no.. = TRUE), c("link", "loop", "pipe", "target"))
})

test_that("levels that are long whole numbers stay apart", {
  skip_if_not_installed("bit64")
  data <- transform(toy, id = bit64::as.integer64("123456789012345678") + rep(0:1, 20))
  fit <- untrained(y ~ factor(id), data)
  expect_bytes(predict(expect_silent(round_trip(fit)), data), predict(fit, data))
  expect_length(unique(c(predict(fit, data))), 2)
})

test_that("weights that were edited by hand are saved as they are", {
  fit <- untrained(y ~ a + group, toy, hidden = 3, rep = 2, likelihood = TRUE)
  layers <- fit$weights[[1]]
  edits <- list(
    pruned = list(list(layers[[1]][, -2], layers[[2]][-3, , drop = FALSE])),
    appended = c(fit$weights, list(lapply(layers, `-`))), best = fit$weights[2]
  )
  for (weights in edits) {
    fit$weights <- weights
    loaded <- round_trip(fit)
    expect_bytes(loaded$weights, weights)
    expect_bytes(predict(loaded, toy, rep = "mean"), predict(fit, toy, rep = "mean"))
  }
  path <- withr::local_tempfile(lines = "old")
  fit$weights[[1]][[1]][1] <- Inf
  expect_error(write_model(fit, path), "must be finite")
  expect_identical(readLines(path), "old")
})

test_that("what neuralnet lacks is kept", {
  data <- transform(toy, group = as.ordered(group), b = round(b, 3))
  fits <- suppressWarnings(list(
    ours(group ~ round(b, 1), data, output.act.fct = "softmax", decay = 0.1, scale = TRUE),
    ours(group ~ ifelse(is.na(b), 0, b), data, validation = 0.3, rep = 2, weights = data$a),
    ours(hit + (b > 0) ~ a, data, stepmax = 5, control = list(at_stepmax = "stop"))
  ))
  shown <- function(fit) grep("^Rows", capture.output(print(fit)), invert = TRUE, value = TRUE)
  for (fit in fits) {
    loaded <- round_trip(fit)
    expect_false(attr(loaded, "training")$in_neuralnet)
    expect_identical(shown(loaded), shown(fit))
    for (type in c("response", "prob", "class")) {
      # One class a row draws a warning where a row can have several labels.
      answer <- function(model) suppressWarnings(predict(model, data, "best", type = type))
      expect_bytes(answer(loaded), answer(fit))
    }
  }
})

test_that("a run that did not converge can be asked for", {
  fit <- suppressWarnings(ours(y ~ a, toy, stepmax = 3))
  expect_bytes(predict(round_trip(fit), toy, run = 1), predict(fit, toy, run = 1))
})

test_that("a cross-validated fit saves whole", {
  fit <- fit_with(cv.neuralnet, y ~ a + group, toy, hidden = list(0, 2), decay = c(0.1, 1), rep = 2)
  loaded <- round_trip(fit)
  expect_identical(class(loaded), class(fit))
  expect_identical(loaded$cv, fit$cv[names(fit$cv) != "fold"])
  expect_bytes(predict(loaded, toy), predict(fit, toy, rep = "mean"))
  expect_output(print(loaded), fit$cv$measure)
  withr::local_pdf(NULL)
  expect_no_error(plot(loaded))
})

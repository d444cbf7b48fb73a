# Habits of scripts and packages that were written for neuralnet.

test_that("a fit that neuralnet could have made has its class, and our methods", {
  fit <- try(ours(y ~ a + b, toy, trace = TRUE, threads = 1))
  expect_false(class(fit) == "try-error")
  expect_identical(switch(class(fit), nn = "a network"), "a network")
  expect_output(print(fit), "Neural network 2-1-1")
  expect_identical(unname(coef(object = fit)), unlist(fit$weights))
  expect_identical(predict(newdata = toy[c("b", "a")], object = fit), fit$net.result[[1]])
  expect_identical(class(ours(Species ~ ., iris, hidden = 0)), "nn")
  for (needs_us in list(
    untrained(y ~ log(a), toy), untrained(y ~ a, toy, output.act.fct = "tanh"),
    untrained(y ~ a, toy, algorithm = "arcprop"), untrained(y ~ a, toy, decay = 1)
  )) {
    expect_identical(class(needs_us), c("neuralnetc", "nn"))
  }
})

test_that("neuralnet's own fits keep neuralnet's methods", {
  fit <- theirs(y ~ a + b, toy)
  swapped <- toy[c("b", "a")] # which neuralnet takes by position
  expect_identical(predict(fit, swapped), neuralnet::compute(fit, swapped)$net.result)
  expect_false(identical(predict(fit, swapped), predict(fit, toy)))
  expect_identical(capture.output(print(fit)), capture.output(print.default(fit)))
  expect_s3_class(summary(fit), "summaryDefault")
  expect_null(coef(fit))
  expect_bytes(compute(fit, toy), neuralnet::compute(fit, toy))
})

test_that("neuralnet is loaded only when needed, and never takes over silently", {
  skip_on_os("windows")
  output <- in_new_r({
    fit <- neuralnet(case ~ parity + induced, infert, hidden = 0)
    swapped <- infert[c("induced", "parity")]
    before <- predict(fit, swapped)
    writeLines(format(isNamespaceLoaded("neuralnet")))
    show <- function(message) {
      cat(conditionMessage(message))
      invokeRestart("muffleMessage")
    }
    withCallingHandlers(loadNamespace("neuralnet"), message = show) -> loaded
    writeLines(format(identical(predict(fit, swapped), before)))
    withCallingHandlers(suppressPackageStartupMessages(library(neuralnet)), message = show)
    predict.nn <- function(...) "the script's own"
    writeLines(predict(fit))
  })
  expect_identical(output[-3], c("FALSE", "TRUE", "the script's own"))
  expect_match(output[3], "neuralnet is now attached in front of neuralnetc")
})

test_that("iml's FeatureImp leaves neuralnet() ours", {
  skip_on_os("windows")
  skip_if_not_installed("iml")
  output <- in_new_r({
    fit <- neuralnet(case ~ parity + induced, infert, hidden = 0)
    model <- iml::Predictor$new(fit, infert[c("parity", "induced")], y = infert$case)
    importance <- suppressMessages(iml::FeatureImp$new(model, "mse", n.repetitions = 1))
    writeLines(environmentName(environment(neuralnet)))
  })
  expect_identical(output, "neuralnetc")
})

test_that("plotmo draws the model that it draws under neuralnet", {
  skip_if_not_installed("plotmo")
  withr::local_pdf(NULL)
  drawn <- function(trainer) {
    fit <- withr::with_seed(1, do.call(trainer, list(y ~ a + b, toy, rep = 3)))
    plotmo::plotres(fit, which = 3)$x
  }
  expect_length(drawn(neuralnet), 40)
  expect_bytes(drawn(neuralnet), drawn(neuralnet::neuralnet))
  coded <- neuralnet(y ~ a + group, toy, rep = 2, threshold = 0.1)
  expect_identical(unname(c(plotmo::plotres(coded, which = 3)$x)), c(predict(coded)))
  expect_no_warning(capture.output(plotmo::plotmo(coded)))
})

test_that("repetitions are averaged on request", {
  fit <- ours(y ~ a + b, toy, rep = 3)
  outputs <- fit$net.result
  expect_identical(predict(fit, toy, rep = "mean"), Reduce(`+`, outputs) / 3)
  expect_identical(predict(fit, toy, rep = c(3, 1)), (outputs[[3]] + outputs[[1]]) / 2)
  expect_error(compute(fit, toy, rep = "mean"), "cannot be averaged")
})

test_that("abbreviated arguments mean what they do in neuralnet", {
  expect_parity(f = y ~ a, d = toy, thre = 0.1, h = 2, step = 1e4)
  expect_parity(y ~ a, toy, t = 0.1, exclude = 1, co = 0.5)
})

test_that("odd values that neuralnet takes give its bytes", {
  odd <- list(
    list(stepmax = 10^4.5), list(hidden = 0.1 * 3 * 10), list(hidden = TRUE), list(rep = "2"),
    list(lifesign.step = 0), list(lifesign.step = NULL), list(learningrate = NA),
    list(learningrate = "fast"), list(learningrate = -1), list(learningrate = c(0.1, 0.2)),
    list(algorithm = "backprop", learningrate = 0.01, learningrate.limit = c(1, -1)),
    list(learningrate.limit = c(-1, 1)), list(learningrate.limit = c(0.002, 0.001)),
    list(likelihood = "TRUE"), list(linear.output = 2), list(exclude = list(1, 2), hidden = 2),
    list(threshold = "0.5"), list(threshold = data.frame(t = 0.1)), list(stepmax = list(1e4)),
    list(algorithm = list("rprop-"), act.fct = list("tanh")), list(exclude = TRUE),
    list(stepmax = 0, threshold = 1e10), list(threshold = Inf), list(stepmax = Inf)
  )
  for (arguments in odd) expect_silent(do.call(expect_parity, c(list(y ~ a + b, toy), arguments)))
})

test_that("odd limits and factors give neuralnet's bytes under each rule that reads them", {
  odd <- list(
    list(learningrate.limit = c(-Inf, 1)), list(learningrate.limit = c(-0.01, 0.1)),
    list(learningrate.limit = c(0.02, 0.01)), list(learningrate.factor = c(0, 1.2))
  )
  for (algorithm in c("rprop+", "rprop-", "sag", "slr")) {
    for (arguments in odd) {
      call <- c(list(y ~ a + b, toy, algorithm = algorithm, stepmax = 200), arguments)
      # Few of these converge, so ask for the lowest gradient that the run passes.
      trace <- training_trace(suppressWarnings(do.call(ours, c(call, trace = TRUE))))
      call$threshold <- min(trace$reached.threshold)
      expect_same_fit(suppressWarnings(do.call(ours, call)), do.call(theirs, call))
    }
  }
})

test_that("values that neuralnet drops give its bytes, and a warning", {
  expect_dropped <- function(pattern, ...) {
    expect_warning(fit <- ours(y ~ a + b, toy, hidden = 2, ...), pattern)
    expect_same_fit(fit, suppressWarnings(theirs(y ~ a + b, toy, hidden = 2, ...)))
  }
  wider <- untrained(y ~ a + b, toy, hidden = 5)$weights
  for (start in list("random", 0.02, NA, TRUE, numeric(), wider, wider[[1]])) {
    expect_dropped("'startweights' was not used", startweights = start)
  }
  expect_dropped("3 x 5 matrix, and this network's layers are 3 x 2, 3 x 1", startweights = wider)
  expect_dropped("'rep' has 2.5, which is taken as 2", rep = 2.5)
  expect_dropped("'exclude' has 1.5", exclude = 1.5)
  expect_dropped("without 'exclude'", constant.weights = "none")
  expect_warning(fit <- ours(y ~ a, toy, hidden = 2 * 10 / 3), "'hidden' has 6.66.*taken as 6")
  expect_same_fit(fit, theirs(y ~ a, toy, hidden = 6))
})

test_that("predict()'s 'type' keeps the outputs' columns", {
  fits <- expect_parity(hit ~ a + b, transform(toy, hit = +hit), linear.output = FALSE)
  for (type in list("prob", "raw", "response", NULL, c("a", "b"))) {
    expect_bytes(
      predict(fits$ours, toy, type = type)[, 1], predict(fits$theirs, toy, type = type)[, 1]
    )
  }
  # Labels that do not exclude each other have no shares.
  fits <- expect_parity(hit + I(b > 0) ~ a + b, toy, linear.output = FALSE, threshold = 0.5)
  expect_bytes(unname(predict(fits$ours, toy, type = "prob")), predict(fits$theirs, toy))
})

test_that("predict() ignores no argument silently", {
  fit <- ours(y ~ a, toy)
  expect_warning(outputs <- predict(fit, toy, verbose = stop()), "no argument 'verbose'")
  expect_identical(outputs, fit$net.result[[1]])
  expect_error(predict(fit, toy, interval = "confidence"), "'interval'")
  expect_identical(expect_silent(predict(fit, toy, interval = "none", se.fit = FALSE)), outputs)
  expect_warning(predict(fit, toy, all.units = TRUE, type = "class"), "'all.units'")
  expect_warning(summary(fit, correlation = TRUE), "'correlation'")
})

test_that("a fit that a script has slimmed down or relabelled still computes", {
  fit <- ours(y ~ a + b, toy)
  slim <- fit[c("weights", "act.fct", "linear.output", "model.list")]
  expect_identical(compute(slim, toy), compute(fit, toy))
  expect_error(compute(untrained(y ~ log(a), toy)[names(slim)], toy$a), "lost its attributes")
  fit$model.list$variables <- c("p", "q")
  expect_identical(predict(fit, data.frame(z = 0, q = toy$b, p = toy$a)), fit$net.result[[1]])
})

test_that("nnfor's calls give neuralnet's bytes, silently", {
  lags <- stats::embed(as.double(scale(diff(AirPassengers))) / 4, 3)
  inputs <- cbind(X1 = lags[, 2], X2 = lags[, 3], D1.1 = rep_len(c(1, 0, 0), nrow(lags)))
  table <- cbind(Y = lags[, 1], inputs)
  network <- function(...) {
    net <- theirs(Y ~ X1 + X2 + D1.1, table, rep = 2, err.fct = "sse", ...)
    # A forecast's row has unnamed lags beside the named dummies.
    ahead <- cbind(rbind(c(0.1, 0.2)), D1.1 = 1)
    list(neuralnet::compute(net, inputs, 2), neuralnet::compute(net, ahead, 1)$net.result)
  }
  mlp <- function() network(hidden = 2, linear.output = TRUE)
  elm <- function() network(hidden = 20, threshold = 10^10, linear.output = FALSE)
  expect_bytes(expect_silent(with_backend(mlp())), mlp())
  expect_bytes(expect_silent(with_backend(elm())), elm())
})

test_that("neuralnet's own functions are right on a fit of ours, or fail", {
  right <- list(
    ours(y ~ a + b, toy, act.fct = "relu", algorithm = "lbfgs", scale = TRUE, decay = 0.1),
    ours(y ~ a + b, toy, act.fct = "tanh", output.act.fct = "tanh"),
    ours(y ~ a + b, toy, act.fct = "tanh", output.act.fct = "linear")
  )
  for (fit in right) expect_equal(neuralnet::compute(fit, toy)$net.result, predict(fit, toy))
  misread <- list(
    untrained(y ~ a + b, toy, output.act.fct = "softplus"),
    untrained(group ~ a + b, toy, output.act.fct = "softmax"),
    untrained(y ~ log(a) + b, toy, hidden = 0)
  )
  for (fit in misread) {
    expect_error(neuralnet::compute(fit, toy[c("a", "b")]), "neuralnetc's predict")
    fit$linear.output <- unclass(fit$linear.output) # as where this package is not loaded
    expect_error(neuralnet::compute(fit, toy[c("a", "b")]))
  }
})

test_that("caret cannot predict wrongly once the backend is off", {
  withr::defer(if ("package:neuralnet" %in% search()) detach("package:neuralnet"))
  tuned <- suppressMessages(with_backend(fit_with(
    caret::train, y ~ a + b, toy,
    method = "neuralnet", output.act.fct = "softplus", trControl = caret::trainControl("none"),
    tuneGrid = data.frame(layer1 = 1, layer2 = 0, layer3 = 0)
  )))
  expect_error(predict(tuned, toy), "with_backend")
  expect_equal(with_backend(predict(tuned, toy)), c(predict(tuned$finalModel)), ignore_attr = TRUE)
})

test_that("prediction() names its clash with ROCR", {
  expect_error(prediction(toy$y, toy$hit), "ROCR::prediction")
  expect_error(prediction(cbind(toy$y), toy$hit), "ROCR::prediction")
})

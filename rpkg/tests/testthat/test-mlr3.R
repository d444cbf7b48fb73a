loadNamespace("mlr3")
lgr::get_logger("mlr3")$set_threshold("warn")

test_that("the learners pass mlr3's own checks", {
  withr::local_seed(1)
  withr::local_package("mlr3")
  checks <- new.env(parent = globalenv()) # where data.table allows its own syntax
  for (file in dir(system.file("testthat", package = "mlr3"), "^helper", full.names = TRUE)) {
    sys.source(file, checks)
  }
  # They would otherwise start a process for each encapsulated fit.
  mirai::daemons(1, dispatcher = FALSE, .compute = "mlr3_encapsulation")
  withr::defer(mirai::daemons(0, .compute = "mlr3_encapsulation"))
  for (id in c("regr.neuralnetc", "classif.neuralnetc")) {
    learner <- mlr3::lrn(id)
    checks$expect_learner(learner)
    result <- checks$run_autotest(learner, predict_types = utils::tail(learner$predict_types, 1))
    expect_true(result, info = if (is.list(result)) result$error)
  }
})

test_that("the parameters and case weights reach the network", {
  task <- mlr3::as_task_regr(tied, target = "y")
  task$set_col_roles("w", "weights_learner")
  learner <- mlr3::lrn("regr.neuralnetc", hidden = c(3, 2), decay = 1, act.fct = "tanh")
  fit_with(learner$train, task)
  expect_equal(summary(learner$model)$sizes, c(1, 3, 2, 1))
  expect_equal(learner$predict(task)$response, rep(0.75, 20), tolerance = 0.01)
  learner$use_weights <- "ignore"
  expect_equal(fit_with(learner$train, task)$predict(task)$response, rep(0.5, 20), tolerance = 0.01)
  expect_error(learner$train(task$select(character())), "no predictors")
})

test_that("mlr3 takes awkward data", {
  rows <- rbind(awkward$train, awkward$new[1:2, ], replace(awkward$new[1, ], 1, "never"))
  task <- mlr3::as_task_classif(rows, target = "my class")
  learner <- mlr3::lrn("classif.neuralnetc", decay = 0.1)
  fit_with(learner$train, task, 1:40)
  expect_identical(learner$predict(task, 41:42)$response, awkward$classes[1:2])
  learner$predict_type <- "prob"
  expect_awkward_shares(rbind(learner$predict(task, 41:42)$prob, NA))
  expect_identical(learner$predict_newdata(awkward$new[2, -1])$response, awkward$classes[2])
})

test_that("the learners wait for mlr3, and are there whichever package is loaded first", {
  skip_on_os("windows")
  output <- in_new_r({
    cat(any(c("mlr3", "R6", "parsnip", "caret") %in% loadedNamespaces()), "")
    cat(mlr3::mlr_learners$has("regr.neuralnetc"), "")
    unloadNamespace("neuralnetc")
    mlr3::mlr_learners$remove("regr.neuralnetc")
    library(neuralnetc)
    cat(mlr3::mlr_learners$has("regr.neuralnetc"), "\n")
  })
  expect_identical(output, "FALSE TRUE TRUE ")
})

# Fits that earlier versions gave to saveRDS(). See saved-0.1.0/make.R.
saved <- readRDS(test_path("saved-0.1.0", "fits.rds"))

test_that("fits saved by 0.1.0 open, predict and resume", {
  withr::local_options(matprod = "internal")
  # The last bits of exp() belong to the platform that saved them, and training magnifies them.
  is_same_platform <- R.version$arch == "x86_64" && Sys.info()[["sysname"]] == "Linux"
  for (case in saved$fits) {
    fit <- case$fit
    expect_output(print(summary(fit)), "Neural network")
    if (!is.null(case$predicted)) {
      expect_equal(predict(fit, saved$cars), case$predicted, tolerance = 1e-12)
      expect_identical(coef(fit), tail(fit$result.matrix[, 1], length(unlist(fit$weights[[1]]))))
    }
    resumed <- resume(fit, 1e5)
    expect_identical(dimnames(resumed$result.matrix), dimnames(case$resumed))
    if (!is_same_platform || getRversion() >= "4.6") next
    if (attr(resumed, "training")$in_neuralnet) {
      expect_bytes(resumed$result.matrix, case$resumed)
    } else {
      # The fast pass now rounds the error differently, but these rules take the same steps.
      expect_bytes(resumed$result.matrix[-(1:2), ], case$resumed[-(1:2), ])
      expect_equal(resumed$result.matrix[1:2, ], case$resumed[1:2, ], tolerance = 1e-11)
    }
  }
  expect_identical(training_trace(saved$fits$traced$fit)$step, as.double(1:10))
  expect_identical(levels(predict(saved$fits$factors$fit, type = "class")), c("3", "4", "5"))
})

test_that("a parsnip fit saved by 0.1.0 predicts", {
  loadNamespace("parsnip")
  expect_equal(predict(saved$parsnip$fit, saved$cars, type = "prob"), saved$parsnip$predicted)
})

odd <- seq(1, 150, by = 2)

test_that("each run of a comparison is the ordinary fit from that start", {
  set.seed(1)
  found <- compare_algorithms(Species ~ ., iris[odd, ], c("irprop+", "arcprop"), 17,
    hidden = 2, linear.output = FALSE, threshold = 0.5, test = iris[c(2, 4), ]
  )
  after <- .Random.seed
  set.seed(1)
  fit <- neuralnet(Species ~ ., iris[odd, ], 2,
    threshold = 0.5, rep = 17, algorithm = "arcprop", linear.output = FALSE
  )
  expect_identical(.Random.seed, after)
  scores <- found$runs[found$runs$algorithm == "arcprop", ]
  expect_identical(scores$error, runs(fit)$error)
  outputs <- predict(fit, iris[c(2, 4), ], rep = 17)
  expect_equal(scores$generalisation[17], 100 * mean(outputs[, 1] / rowSums(outputs)))
  expect_output(print(found), "irprop+ from 17 shared starts", fixed = TRUE)
  withr::local_pdf(NULL)
  expect_identical(plot(found), found)
})

test_that("weights and subset may name columns", {
  scores <- function(data, ...) {
    set.seed(1)
    compare_algorithms(case ~ parity, data, rep = 2, hidden = 0, test = infert[1:9, ], ...)$runs
  }
  older <- infert[infert$age > 30, ]
  expect_identical(
    scores(infert, subset = age > 30, weights = parity), scores(older, weights = 1 * parity)
  )
})

test_that("what cannot be compared is refused", {
  compare <- function(...) compare_algorithms(Species ~ ., iris[1:100, ], rep = 2, ...)
  expect_error(compare("sag"), "two or more")
  expect_error(compare(list(sag = list(), slr = list(hidden = 0))), "one network")
  expect_error(compare(list(sag = list(), slr = list(rep = 3))), "'rep'")
  expect_error(compare(validation = 0.2), "'validation'")
  expect_error(compare(test = iris), "virginica")
  expect_error(compare(test = iris[1:4]), "'test'")
})

# Wrote fits.rds, under neuralnetc 0.1.0. It must not be run under a later version.
library(neuralnetc)
stopifnot(packageVersion("neuralnetc") == "0.1.0")
options(matprod = "internal") # the same bytes under any BLAS

cars <- data.frame(scale(mtcars[c("mpg", "wt", "hp")]), gear = factor(mtcars$gear), am = mtcars$am)
softsign <- function(x) x / (1 + abs(x))
calls <- alist(
  plain = neuralnet(mpg ~ wt + hp, cars, hidden = 2, likelihood = TRUE),
  factors = neuralnet(gear ~ factor(am) + scale(wt), cars, linear.output = FALSE),
  unconverged = neuralnet(mpg ~ wt + gear, cars, hidden = 2, rep = 2, stepmax = 10),
  traced = neuralnet(mpg ~ wt, cars, algorithm = "arcprop", stepmax = 10, trace = "weights"),
  custom = neuralnet(am ~ wt, cars, act.fct = softsign, output.act.fct = "logistic", stepmax = 10),
  excluded = neuralnet(
    mpg ~ wt + hp, cars,
    hidden = 2, rep = 3, exclude = c(2, 4), constant.weights = 0.5, stepmax = 1500,
    learningrate.limit = c(1e-8, 1)
  ),
  ignored = neuralnet(mpg ~ wt, cars, algorithm = "irprop+", learningrate = 0.5, stepmax = 10)
)
saved <- lapply(calls, function(call) {
  set.seed(1)
  fit <- suppressWarnings(eval(call))
  resumed <- suppressWarnings(resume(fit, 1e5))
  list(
    fit = fit, predicted = if (length(fit$weights)) predict(fit, cars),
    resumed = resumed$result.matrix
  )
})
set.seed(1)
model <- parsnip::mlp("classification", "neuralnetc", hidden_units = 2, epochs = 30)
model <- suppressWarnings(parsnip::fit(model, gear ~ wt + hp, cars))
parsnip <- list(fit = model, predicted = predict(model, cars, type = "prob"))
saveRDS(list(cars = cars, fits = saved, parsnip = parsnip), "fits.rds", compress = "xz")

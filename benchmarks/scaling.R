# One measurement for scaling.py. Arguments: steps, rows, inputs, and the hidden layers' sizes.
library(neuralnetc)
numbers <- as.numeric(commandArgs(trailingOnly = TRUE))
rows <- numbers[2]
hidden <- numbers[-(1:3)]

status <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  1024 * as.numeric(gsub("[^0-9]", "", line))
}

set.seed(1)
invisible(neuralnet(y ~ x, data.frame(x = 0:1, y = 0:1)))
frame <- list2DF(replicate(numbers[3] + 1, runif(rows), simplify = FALSE))
names(frame) <- c(paste0("x", seq_len(numbers[3])), "y")
invisible(gc())
before <- status("VmRSS")
seconds <- system.time(
  fit <- suppressWarnings(neuralnet(y ~ ., frame, hidden, stepmax = numbers[1]))
)[["elapsed"]]
start <- runs(fit)$weights
rm(fit)
invisible(gc())
fit <- neuralnet(y ~ ., frame, hidden, threshold = Inf, startweights = start)
result <- c(fit[c("covariate", "response")], fit$net.result, fit$generalized.weights)
invisible(fit$generalized.weights[[1L]][1L]) # they are computed when first read
cat(seconds, 8 * rows * ncol(frame), 8 * sum(lengths(result)), status("VmHWM") - before, "\n")

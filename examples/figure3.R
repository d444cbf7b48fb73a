# Figure 3 of Bailey (2015), "Convergence of RProp and variants". neuralnet's GRprop ("sag") goes
# from A to the minimum C in 9 steps, but from B it stalls at D. ARCprop does not.
library(neuralnetc)

line <- data.frame(x = c(-1, 1), y = c(-1, 1))

walk <- function(algorithm, start, colour) {
  fit <- neuralnet(y ~ x, line,
    hidden = 0, algorithm = algorithm, startweights = start, stepmax = 10000, trace = "weights"
  )
  path <- as.matrix(rev(training_trace(fit))[2:1])
  lines(path, type = "o", pch = 20, col = colour)
  end <- path[nrow(path), ]
  cat(sprintf(
    "%-7s from (%.1f, %.1f): %5d steps, ending at (%.17g, %.17g)\n",
    algorithm, start[1], start[2], runs(fit)$steps, end[1], end[2]
  ))
  invisible(end)
}

w0 <- seq(-1, 1, length.out = 101)
w1 <- w0 + 1
error <- outer(w0, w1, function(w0, w1) w0^2 + (w1 - 1)^2)
contour(w0, w1, error, asp = 1, col = "grey", xlab = "bias", ylab = "weight")

a <- c(0.8, 0.2)
b <- c(0.8, 1.8)
walk("arcprop", b, "forestgreen")
walk("sag", a, "blue")
d <- walk("sag", b, "red") # warns that it stalled
text(rbind(a, b, c(0, 1), d), labels = c("A", "B", "C", "D"), pos = c(4, 4, 2, 2))

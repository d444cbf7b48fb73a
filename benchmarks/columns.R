# One measurement for columns.py: Rscript columns.R ROWS KIND COLUMNS
library(neuralnetc)
arguments <- commandArgs(trailingOnly = TRUE)
rows <- as.integer(arguments[1])
kind <- arguments[2]
names <- paste0("x", seq_len(as.integer(arguments[3])))

status <- function(field) {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  1024 * as.double(gsub("\\D", "", line))
}
seconds <- function(code) sum(system.time(code)[1:2])

set.seed(1)
invisible(neuralnet(y ~ x, data.frame(x = c("u", "v"), y = 0:1)))
data <- list2DF(sapply(c(names, "y"), function(name) runif(rows), simplify = FALSE))
if (kind %in% c("y ~ . - id", "one factor")) data$id <- rep_len(c("u", "v"), rows)
formula <- switch(kind,
  pasted = paste("y ~", paste(names, collapse = " + ")),
  "one factor" = "y ~ .",
  kind
)
before <- status("VmRSS")
fitting <- seconds(fit <- suppressWarnings(neuralnet(formula, data, threshold = Inf)))
cat(fitting, seconds(predict(fit, data)), status("VmHWM") - before)

# Saves models for test_model_files.py, with random text in every encoding, odd options and edited
# weights. Beside each go its data and its predictions.
library(neuralnetc)
options(OutDec = ",", scipen = -3)

pieces <- c("a", " ", "\"", "`", "\\", "\t", "\n", "%", ",", "NA", "1.0", "\u00e9", "\u00fc")
encodings <- list(
  declared = identity,
  undeclared = function(x) `Encoding<-`(x, "unknown"),
  latin1 = function(x) iconv(x, "UTF-8", "latin1"),
  undeclared_latin1 = function(x) `Encoding<-`(iconv(x, "UTF-8", "latin1"), "unknown")
)
edits <- list(
  identity,
  function(weights) list(lapply(weights[[2]], `*`, 2), weights[[1]]),
  function(weights) list(list(weights[[1]][[1]][, -1], weights[[1]][[2]][-2, ]))
)

for (seed in 0:11) {
  set.seed(seed)
  texts <- vapply(1:7, function(i) paste(c(letters[i], sample(pieces, 4)), collapse = ""), "")
  table_of <- function(texts) {
    columns <- list(seq(-1, 1, length.out = 12), rep(texts[3:5], 4), rep(texts[6:7], 6))
    list2DF(stats::setNames(c(columns, list(rep(c(0.5, 1e5), each = 6))), c(texts[1:2], "y", "k")))
  }
  data <- table_of(encodings[[seed %% 4 + 1]](texts))
  fit <- neuralnet(y ~ . - k + factor(k), data, hidden = 3, rep = 2, threshold = 1e9)
  fit$weights <- edits[[seed %% 3 + 1]](fit$weights)

  stem <- file.path(commandArgs(TRUE), sprintf("r-%d.", seed))
  write_model(fit, paste0(stem, "json"))
  chosen <- match(as.character(predict(fit, data, type = "class")), data$y)
  expected <- list(outputs = predict(fit, data), classes = table_of(texts)$y[chosen])
  jsonlite::write_json(as.list(table_of(texts)), paste0(stem, "data"), digits = I(17))
  jsonlite::write_json(expected, paste0(stem, "expected"), digits = I(17))
}

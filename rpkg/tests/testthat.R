library(testthat)
library(neuralnetc)

test_check("neuralnetc")

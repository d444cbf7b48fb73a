# Real data sets as their packages ship them, which also credit their sources. The response is `y`.

shipped <- function(name, package, response, without = NULL, rows = Inf) {
  function() {
    found <- new.env()
    utils::data(list = name, package = package, envir = found)
    data <- as.data.frame(found[[name]])
    data <- droplevels(stats::na.omit(data[setdiff(names(data), without)]))
    names(data)[names(data) == response] <- "y"
    set.seed(1)
    data[sample(nrow(data), min(nrow(data), rows)), ]
  }
}

data_sets <- list(
  # The defaults of cv.neuralnet() were chosen on these.
  tuning = list(
    iris = shipped("iris", "datasets", "Species"),
    servo = shipped("Servo", "mlbench", "Class"),
    sonar = shipped("Sonar", "mlbench", "Class"),
    birthwt = shipped("birthwt", "MASS", "bwt", "low"),
    boston = shipped("Boston", "MASS", "medv"),
    pima = shipped("Pima.te", "MASS", "type"),
    vehicle = shipped("Vehicle", "mlbench", "Class"),
    concrete = shipped("concrete", "modeldata", "compressive_strength"),
    credit = shipped("credit_data", "modeldata", "Status"),
    hpc = shipped("hpc_data", "modeldata", "class")
  ),
  # And never tried on these.
  fresh = list(
    glass = shipped("Glass", "mlbench", "Type"),
    ozone = shipped("Ozone", "mlbench", "V4", c("V2", "V9")),
    penguins = shipped("penguins", "modeldata", "body_mass_g"),
    ionosphere = shipped("Ionosphere", "mlbench", "Class", "V2"),
    biopsy = shipped("biopsy", "MASS", "class", "ID"),
    sacramento = shipped("Sacramento", "modeldata", "price", c("city", "zip")),
    vowel = shipped("Vowel", "mlbench", "Class", "V1"),
    quakes = shipped("quakes", "datasets", "mag"),
    attrition = shipped("attrition", "modeldata", "Attrition"),
    churn = shipped("mlc_churn", "modeldata", "churn", "state"),
    satellite = shipped("Satellite", "mlbench", "classes"),
    diamonds = shipped("diamonds", "ggplot2", "price", "y", rows = 20000)
  )
)

# Holds out a quarter of each class. The peers that need it get scaled, coded predictors.
split_data <- function(group, name, seed) {
  data <- data_sets[[group]][[name]]()
  set.seed(seed)
  strata <- split(seq_len(nrow(data)), if (is.factor(data$y)) data$y else 0)
  held <- unlist(lapply(strata, function(rows) rows[sample(length(rows), length(rows) %/% 4)]))
  x <- stats::model.matrix(y ~ ., data)[, -1L]
  x <- x[, apply(x[-held, ], 2L, stats::sd) > 0]
  x <- scale(x, colMeans(x[-held, ]), apply(x[-held, ], 2L, stats::sd))
  list(train = data[-held, ], test = data[held, ], x = x[-held, ], test_x = x[held, ])
}

data_names <- function(group) {
  names(data_sets[[group]])
}

# For Python: the scaled predictors, and the response as numbers.
split_numbers <- function(split) {
  list(
    x = split$x, test_x = split$test_x, classes = nlevels(split$train$y),
    y = as.double(split$train$y), test_y = as.double(split$test$y)
  )
}

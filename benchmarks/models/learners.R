# Each learner predicts a split's test rows: a number, or a column of probabilities for each class.

held_out_loss <- function(predictions, y) {
  if (!is.factor(y)) {
    return(sqrt(mean((predictions - y)^2)))
  }
  -mean(log(pmax(predictions[cbind(seq_along(y), as.integer(y))], 1e-15)))
}

nnet_predictions <- function(x, y, new_x, size, decay) {
  train <- function(targets, ...) {
    fit <- nnet::nnet(
      x, targets,
      size = size, decay = decay, skip = size == 0, maxit = 200, MaxNWts = 1e4, trace = FALSE, ...
    )
    stats::predict(fit, new_x)
  }
  if (!is.factor(y)) {
    mean(y) + stats::sd(y) * train(scale(y), linout = TRUE)
  } else if (nlevels(y) == 2L) {
    second <- train(as.integer(y) - 1L, entropy = TRUE)
    cbind(1 - second, second)
  } else {
    train(nnet::class.ind(y), softmax = TRUE)
  }
}

tuned_nnet <- function(split, sizes) {
  x <- split$x
  y <- split$train$y
  folds <- integer(length(y))
  folds[order(y, stats::runif(length(y)))] <- rep_len(1:5, length(y))
  grid <- expand.grid(size = sizes, decay = c(0.001, 0.01, 0.1, 1))
  losses <- mapply(grid$size, grid$decay, FUN = function(size, decay) {
    mean(vapply(1:5, FUN.VALUE = 0, function(fold) {
      out <- folds == fold
      held_out_loss(nnet_predictions(x[!out, ], y[!out], x[out, ], size, decay), y[out])
    }))
  })
  best <- grid[which.min(losses), ]
  nnet_predictions(x, y, split$test_x, best$size, best$decay)
}

learners <- list(
  cv.neuralnet = function(split) {
    fit <- neuralnetc::cv.neuralnet(y ~ ., split$train, threads = 1)
    y <- split$train$y
    if (is.factor(y)) {
      stats::predict(fit, split$test, type = "prob")[, levels(y)]
    } else {
      stats::predict(fit, split$test)
    }
  },
  nnet = function(split) tuned_nnet(split, c(3, 6, 12)),
  ranger = function(split) {
    fit <- ranger::ranger(
      y ~ ., split$train,
      probability = is.factor(split$train$y), num.threads = 1, verbose = FALSE
    )
    stats::predict(fit, split$test, num.threads = 1)$predictions
  },
  linear = function(split) tuned_nnet(split, 0)
)

# The held-out loss, and the processor's seconds.
score_learner <- function(name, split, seed) {
  set.seed(seed)
  time <- system.time(predictions <- learners[[name]](split))
  c(held_out_loss(predictions, split$test$y), time[["user.self"]] + time[["sys.self"]])
}

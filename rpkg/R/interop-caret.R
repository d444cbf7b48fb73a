# A model for caret::train(method = ).

caret_model <- function() {
  list(
    label = "Averaged Neural Networks", type = c("Regression", "Classification"),
    library = NULL, # caret would attach it. These functions load the package wherever they go.
    parameters = data.frame(
      parameter = c("size", "layers", "decay"), class = "numeric",
      label = c("Units in a Hidden Layer", "Hidden Layers", "Weight Decay")
    ),
    grid = caret_grid, fit = caret_fit,
    predict = function(...) caret_predict(..., type = "response"),
    prob = function(...) as.data.frame(caret_predict(..., type = "prob")),
    levels = function(x) attr(x, "classes")$levels,
    sort = function(x) x[order(x$layers, x$size, -x$decay), ] # the simplest first
  )
}

caret_grid <- function(x, y, len = 3, search = "grid") {
  if (search == "random") {
    return(data.frame(
      size = sample(8:32, len, TRUE), layers = sample(2L, len, TRUE),
      decay = 10^stats::runif(len, -0.5, 1.5)
    ))
  }
  # With a decay, the size matters little, so the whole grid goes to the decay.
  powers <- seq(max(1 - len / 2, -3), min(len / 2, 1.5), length.out = 2 * len - 1)
  data.frame(size = 16, layers = 2, decay = signif(10^powers, 3L))
}

caret_fit <- function(x, y, wts, param, lev, last, classProbs, ...) { # nolint: object_name_linter.
  for (name in intersect(c("hidden", "decay"), ...names())) {
    refuse("'%s' comes from 'tuneGrid', whose columns are size, layers and decay.", name)
  }
  # The grid is made without the weights, and suits any that have a mean of 1.
  if (is.numeric(wts) && isTRUE(mean(wts) > 0)) wts <- wts / mean(wts)
  hidden <- rep(param$size, check_count(param$layers, "layers"))
  toolkit_fit_xy(x, y, wts, list(hidden = hidden, decay = param$decay, ...))
}

caret_predict <- function(modelFit, newdata, submodels, type) { # nolint: object_name_linter.
  toolkit_predict(modelFit, newdata, type)
}

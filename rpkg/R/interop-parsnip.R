# The "neuralnetc" engine of parsnip::mlp().

parsnip_fit <- function(formula, data, weights = NULL, ..., dropout = 0) {
  if (check_number(dropout, "dropout") != 0) {
    refuse("The engine \"neuralnetc\" has no 'dropout'. Use 'penalty'.")
  }
  toolkit_fit(formula, data, weights, list(...))
}

register_engine <- function(engine = "neuralnetc") {
  if (engine %in% parsnip::get_from_env("mlp")$engine) {
    return(invisible())
  }
  for (mode in c("regression", "classification")) {
    parsnip::set_model_engine("mlp", mode, engine)
    parsnip::set_dependency("mlp", engine, "neuralnetc", mode)
    parsnip::set_fit("mlp", mode, engine, list(
      interface = "formula", protect = c("formula", "data", "weights"),
      func = c(pkg = "neuralnetc", fun = "parsnip_fit"), defaults = list()
    ))
    parsnip::set_encoding("mlp", mode, engine, list(
      predictor_indicators = "none", compute_intercept = FALSE, remove_intercept = FALSE,
      allow_sparse_x = FALSE
    ))
  }
  register_arguments(engine)
  register_predictions(engine)
}

# parsnip drops an argument that is not registered without a word, so `dropout` is here too.
register_arguments <- function(engine) {
  register <- function(name, ours, ...) {
    dial <- list(pkg = "dials", fun = name, ...)
    parsnip::set_model_arg("mlp", engine, name, ours, dial, has_submodel = FALSE)
  }
  register("hidden_units", "hidden", range = c(2L, 32L))
  register("penalty", "decay", range = c(-2, 1.5))
  register("epochs", "stepmax")
  register("activation", "act.fct", values = tuned_activations())
  register("learn_rate", "learningrate", range = c(-3, -1))
  register("dropout", "dropout")
}

# A saved fit keeps these functions, and so calls level_shares() by name.
register_predictions <- function(engine) {
  register <- function(mode, type, our_type, post = NULL) {
    parsnip::set_pred("mlp", mode, engine, type, list(
      pre = NULL, post = post, func = c(fun = "predict"),
      args = list(object = quote(object$fit), newdata = quote(new_data), type = our_type)
    ))
  }
  register("regression", "numeric", "response", function(results, object) {
    colnames(results) <- object$fit$model.list$response
    if (ncol(results) == 1L) unname(results[, 1L]) else as.data.frame(results)
  })
  register("classification", "class", "class")
  register("classification", "prob", "response", function(results, object) {
    as.data.frame(level_shares(object$fit, results))
  })
  for (mode in c("regression", "classification")) register(mode, "raw", "response")
}

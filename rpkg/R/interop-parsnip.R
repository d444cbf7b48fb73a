# The "neuralnetc" engine of parsnip::mlp().

register_engine <- function(engine = "neuralnetc") {
  if (engine %in% parsnip::get_from_env("mlp")$engine) {
    return(invisible())
  }
  defaults <- list(
    regression = list(),
    classification = list(err.fct = "ce", output.act.fct = "logistic")
  )
  for (mode in names(defaults)) {
    parsnip::set_model_engine("mlp", mode, engine)
    parsnip::set_dependency("mlp", engine, "neuralnetc", mode)
    parsnip::set_fit("mlp", mode, engine, list(
      interface = "formula", protect = c("formula", "data"),
      func = c(pkg = "neuralnetc", fun = "neuralnet"), defaults = defaults[[mode]]
    ))
    parsnip::set_encoding("mlp", mode, engine, list(
      predictor_indicators = "none", compute_intercept = FALSE, remove_intercept = FALSE,
      allow_sparse_x = FALSE
    ))
  }
  arguments <- c(
    hidden_units = "hidden", epochs = "stepmax", activation = "act.fct", learn_rate = "learningrate"
  )
  for (name in names(arguments)) {
    dial <- list(pkg = "dials", fun = name)
    parsnip::set_model_arg("mlp", engine, name, arguments[[name]], dial, has_submodel = FALSE)
  }
  register_prediction <- function(mode, type, our_type, post = NULL) {
    parsnip::set_pred("mlp", mode, engine, type, list(
      pre = NULL, post = post, func = c(fun = "predict"),
      args = list(
        object = as.call(list(with_best_run, quote(object$fit))), newdata = quote(new_data),
        type = our_type
      )
    ))
  }
  as_columns <- function(results, object) as.data.frame(results)
  register_prediction("regression", "numeric", "response", function(results, object) {
    colnames(results) <- object$fit$model.list$response
    if (ncol(results) == 1L) unname(results[, 1L]) else as_columns(results)
  })
  register_prediction("classification", "class", "class")
  register_prediction("classification", "prob", "response", function(results, object) {
    as_columns(level_shares(object$fit, results))
  })
  for (mode in names(defaults)) register_prediction(mode, "raw", "response")
}

# `epochs` is a budget, so a network that used it up still predicts, as with the other engines.
with_best_run <- function(fit) {
  table <- runs(fit)
  table <- table[if (any(table$converged)) table$converged else table$outcome != "non-finite", ]
  fit$weights <- table$weights[which.min(table$error)]
  fit
}

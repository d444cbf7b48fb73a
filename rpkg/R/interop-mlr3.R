# The learners "regr.neuralnetc" and "classif.neuralnetc" of mlr3.

register_learners <- function() {
  mlr3::mlr_learners$add("regr.neuralnetc", learner_class(
    "LearnerRegrNeuralnetc", mlr3::LearnerRegr,
    id = "regr.neuralnetc", predict_types = "response", properties = "weights"
  ))
  mlr3::mlr_learners$add("classif.neuralnetc", learner_class(
    "LearnerClassifNeuralnetc", mlr3::LearnerClassif,
    id = "classif.neuralnetc", predict_types = c("response", "prob"),
    properties = c("twoclass", "multiclass", "weights")
  ))
}

learner_class <- function(name, parent, id, predict_types, properties) {
  self <- private <- super <- NULL # R6 gives each method its own
  R6::R6Class(
    name,
    inherit = parent, parent_env = environment(),
    public = list(initialize = function() {
      super$initialize(
        id = id, param_set = learner_parameters(), predict_types = predict_types,
        feature_types = c(
          "logical", "integer", "numeric", "character", "factor", "ordered", "POSIXct", "Date"
        ),
        properties = properties, packages = "neuralnetc", label = "Averaged Neural Networks",
        man = "neuralnetc::mlr_learners_neuralnetc"
      )
    }),
    private = list(
      .train = function(task) {
        toolkit_fit_xy(
          task$data(cols = task$feature_names), task$truth(), private$.get_weights(task),
          self$param_set$get_values(tags = "train")
        )
      },
      .predict = function(task) {
        type <- self$predict_type
        features <- task$data(cols = task$feature_names)
        stats::setNames(list(toolkit_predict(self$model, features, type)), type)
      }
    )
  )
}

learner_parameters <- function() {
  paradox::ps(
    hidden = paradox::p_uty(tags = "train"),
    decay = paradox::p_dbl(0, tags = "train"),
    act.fct = paradox::p_fct(tuned_activations(), tags = "train"),
    rep = paradox::p_int(1L, tags = "train"),
    algorithm = paradox::p_fct(.Call(c_core_names)$algorithms, tags = "train"),
    stepmax = paradox::p_int(1L, tags = "train"),
    threshold = paradox::p_dbl(0, tags = "train"),
    learningrate = paradox::p_dbl(0, tags = "train"),
    scale = paradox::p_lgl(default = TRUE, tags = "train"),
    validation = paradox::p_dbl(0, 1, tags = "train"),
    control = paradox::p_uty(tags = "train"),
    threads = paradox::p_int(1L, default = 1L, tags = c("train", "threads"))
  )
}

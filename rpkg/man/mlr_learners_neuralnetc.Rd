\name{mlr_learners_neuralnetc}
\alias{mlr_learners_neuralnetc}
\alias{mlr_learners_regr.neuralnetc}
\alias{mlr_learners_classif.neuralnetc}
\title{Learners for mlr3}
\description{
  Once both packages are loaded, \pkg{mlr3} has the learners \code{"regr.neuralnetc"} and
  \code{"classif.neuralnetc"}. They train with the defaults of \code{\link{cv.neuralnet}}, on one
  thread, and predict the mean of their networks. Both take case weights and features of every
  type, but no missing values.
}
\details{
  The parameters are these arguments of \code{\link{neuralnet}}: \code{hidden}, \code{decay},
  \code{act.fct}, \code{rep}, \code{algorithm}, \code{stepmax}, \code{threshold},
  \code{learningrate}, \code{scale}, \code{validation} (a share), \code{control} and \code{threads}.

  Without \code{decay} or \code{validation}, cross-validation chooses the decay. With a
  \code{learningrate}, the default algorithm is \code{"irprop+"}.
}
\seealso{\code{\link{caret_model}}, \code{\link{parsnip_fit}}}
\examples{
if (requireNamespace("mlr3", quietly = TRUE)) {
  learner <- mlr3::lrn("classif.neuralnetc", predict_type = "prob")
  learner$train(mlr3::tsk("iris"))
  learner$predict_newdata(iris[c(1, 71), ])
}
}

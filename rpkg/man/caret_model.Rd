\name{caret_model}
\alias{caret_model}
\title{A model for caret}
\description{
  Pass it as the \code{method} of \code{caret::train()}, for regression, or for classification with
  probabilities. It trains with the defaults of \code{\link{cv.neuralnet}}, on one thread, and
  predicts the mean of its networks.
}
\usage{
caret_model()
}
\details{
  The tuning parameters are \code{size}, the units in each hidden layer, \code{layers}, and
  \code{decay}. The default grid has \code{2 * tuneLength - 1} decays for two layers of 16 units.
  A random search draws all three.

  Other arguments of \code{train()} go to \code{\link{neuralnet}}. Case weights are divided by
  their mean, so that one grid suits them all.
}
\value{A list in \pkg{caret}'s format for custom models.}
\seealso{\code{\link{with_backend}}, for \pkg{caret}'s own \code{method = "neuralnet"}.}
\examples{
if (requireNamespace("caret", quietly = TRUE)) {
  folds <- caret::trainControl("cv", number = 3)
  caret::train(Species ~ ., iris, method = caret_model(), trControl = folds)
}
}

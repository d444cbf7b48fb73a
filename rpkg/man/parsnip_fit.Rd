\name{parsnip_fit}
\alias{parsnip_fit}
\alias{details_mlp_neuralnetc}
\title{The engine "neuralnetc" of parsnip}
\description{
  Once both packages are loaded, \code{parsnip::mlp()} has the engine \code{"neuralnetc"}, for
  regression and classification. It trains with the defaults of \code{\link{cv.neuralnet}}, on one
  thread, and predicts the mean of its networks. \code{parsnip_fit} is what \pkg{parsnip} calls.
}
\usage{
parsnip_fit(formula, data, weights = NULL, ..., dropout = 0)
}
\arguments{
  \item{formula, data}{as in \code{\link{neuralnet}}, but a factor keeps its unused levels.}
  \item{weights}{the case weights.}
  \item{...}{arguments of \code{\link{neuralnet}}, from \code{mlp()} and \code{set_engine()}.}
  \item{dropout}{must be 0.}
}
\details{
  \describe{
    \item{\code{hidden_units}}{is \code{hidden}. A vector gives several layers.}
    \item{\code{penalty}}{is \code{decay}. If it is not given, cross-validation chooses it, unless
      \code{validation} or \code{startweights} is given, when it is 0.}
    \item{\code{epochs}}{is \code{stepmax}. A network that uses them up is kept, with no warning.}
    \item{\code{activation}}{is \code{act.fct}.}
    \item{\code{learn_rate}}{is \code{learningrate}. The default algorithm has no rate, so this
      makes it \code{"irprop+"}. An \code{algorithm} that would ignore the rate is refused.}
  }
}
\value{A fit, as from \code{\link{neuralnet}}.}
\seealso{\code{\link{caret_model}}, \link{mlr_learners_neuralnetc}}
\examples{
if (requireNamespace("parsnip", quietly = TRUE)) {
  model <- parsnip::mlp("classification", "neuralnetc", hidden_units = 8, penalty = 1)
  fit <- parsnip::fit(model, Species ~ ., iris)
  predict(fit, iris[c(1, 71), ], type = "prob")
}
}

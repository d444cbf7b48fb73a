\name{logLik.neuralnetc}
\alias{logLik.neuralnetc}
\alias{nobs.neuralnetc}
\title{The likelihood of a fit}
\description{
  The log-likelihood on the training rows, from which \code{AIC} and \code{BIC} follow. With no hidden
  layer they are those of \code{lm}, \code{glm} or \code{nnet::multinom}.
}
\usage{
\method{logLik}{neuralnetc}(object, ..., rep = NULL)
\method{nobs}{neuralnetc}(object, use.fallback = FALSE, ...)
}
\arguments{
  \item{object}{a fit.}
  \item{rep}{as in \code{\link{predict.neuralnetc}}.}
  \item{use.fallback}{the generic's argument. The count is always known.}
  \item{...}{must be empty.}
}
\details{
  Under \code{"sse"} the errors are normal, with a variance for each output. Under \code{"ce"} the
  response is binomial or, with softmax, multinomial. A custom error function counts as the negative
  log-likelihood if the fit has \code{likelihood = TRUE}, and is refused otherwise.

  The degrees of freedom are the free weights and the variances, less those weights that softmax
  makes redundant. A \code{decay} does not lower them. A mean of repetitions has none, so its
  criteria are \code{NA}. The rows \code{aic} and \code{bic} of \code{result.matrix} keep
  \pkg{neuralnet}'s definition, which takes the error for the negative log-likelihood.
}
\value{A \code{"logLik"}, or the number of rows that were neither held out nor of weight 0.}
\examples{
set.seed(1)
AIC(neuralnet(dist ~ speed, cars, hidden = 0), lm(dist ~ speed, cars))
}

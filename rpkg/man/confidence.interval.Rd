\name{confidence.interval}
\alias{confidence.interval}
\alias{confint.neuralnetc}
\alias{vcov.neuralnetc}
\title{Confidence intervals and covariance of the weights}
\description{
  Asymptotic intervals from the sandwich estimate of the weights' covariance, and the network
  information criterion. They assume a minimum, so train with a small \code{threshold}.
}
\usage{
confidence.interval(x, alpha = 0.05)
\method{confint}{neuralnetc}(object, parm, level = 0.95, ..., rep = NULL)
\method{vcov}{neuralnetc}(object, complete = TRUE, ..., rep = NULL)
}
\arguments{
  \item{x, object}{a fit, with at most 5,000 free weights.}
  \item{alpha, level}{one minus the confidence level, or the level.}
  \item{parm}{names or numbers of weights in \code{coef(object)}. All by default.}
  \item{complete}{whether to include the fixed weights, whose variance is 0.}
  \item{rep}{the number of a repetition, or \code{"best"}. By default the one that \code{predict}
    uses. A mean of repetitions has no intervals.}
  \item{...}{must be empty.}
}
\details{
  The covariance is \eqn{H^{-1} B H^{-1}}{inverse(H) B inverse(H)}, where \eqn{H} is the Hessian of
  the error and any penalty, and \eqn{B} sums the outer products of the training rows' gradients.
  With no hidden layer that is the HC0 covariance of \code{lm} or \code{glm}. Case weights count as
  sampling weights. Under softmax, only differences between the outputs' weights are identified, so
  their mean is held fixed.

  \code{confidence.interval} has the layout of \pkg{neuralnet}'s function. The values agree with it,
  up to rounding, with no hidden layer and one output. Otherwise they differ, because it misplaces a
  term of the Hessian and takes the outputs as independent.
}
\value{
  \code{confidence.interval} gives a list of \code{lower.ci} and \code{upper.ci}, shaped as the fit's
  \code{weights} with \code{NA} at fixed ones, and \code{nic}. \code{confint} and \code{vcov} give
  matrices. Where the data do not identify the weights, the first leaves that repetition out with a
  warning, and the other two fail.
}
\examples{
set.seed(1)
fit <- neuralnet(case ~ parity + induced, infert, hidden = 0)
confint(fit)
sqrt(diag(vcov(fit)))
confidence.interval(fit)$nic
}

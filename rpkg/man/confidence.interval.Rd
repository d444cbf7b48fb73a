\name{confidence.interval}
\alias{confidence.interval}
\title{Confidence intervals of the weights}
\description{
  Asymptotic intervals from the sandwich estimate of the weights' covariance, and the network
  information criterion. They hold only if the data identify the weights, so the network must have no
  redundant neurons. They also assume a minimum, so train with a small \code{threshold}.
}
\usage{
confidence.interval(x, alpha = 0.05)
}
\arguments{
  \item{x}{a fit.}
  \item{alpha}{one minus the confidence level.}
}
\value{
  A list of \code{lower.ci} and \code{upper.ci}, shaped as the fit's \code{weights} with \code{NA} at
  fixed ones, and \code{nic}. A repetition whose Hessian is singular is left out, with a warning.
}
\examples{
set.seed(1)
confidence.interval(neuralnet(case ~ parity + induced, infert, hidden = 0))
}

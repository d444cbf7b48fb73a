\name{summary.neuralnetc}
\alias{summary.neuralnetc}
\alias{print.neuralnetc}
\alias{print.summary.neuralnetc}
\title{Print and summarise a fit}
\description{
  \code{print} shows the network's shape, how it was trained and how each repetition ended, or what
  \code{\link{cv.neuralnet}} chose. \code{summary} adds one repetition's weights, and every candidate
  of a cross-validation.
}
\usage{
\method{print}{neuralnetc}(x, digits = 5L, ...)
\method{summary}{neuralnetc}(object, rep = "best", ...)
}
\arguments{
  \item{x, object}{a fit.}
  \item{digits}{the significant digits of the repetitions' figures.}
  \item{rep}{the number of a usable repetition, or \code{"best"}. Note that \code{coef} and
    \code{predict} use the first by default.}
  \item{...}{not used; \code{summary} warns of them.}
}
\value{
  \code{summary} gives a list that includes the layers' \code{sizes}, the names of the
  \code{functions}, the table of \code{runs}, and the labelled \code{weights} of repetition \code{rep}.
}
\seealso{\code{\link{coef.neuralnetc}}, \code{\link{runs}}}
\examples{
set.seed(1)
summary(neuralnet(case ~ parity + induced + spontaneous, infert, rep = 2, linear.output = FALSE))
}

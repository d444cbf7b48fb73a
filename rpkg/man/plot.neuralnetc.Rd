\name{plot.neuralnetc}
\alias{plot.neuralnetc}
\alias{gwplot}
\title{Plot a network, its trace or its generalized weights}
\description{
  These draw on the current device. \code{gwplot} leaves out the generalized weights that are not
  finite, as those of saturated outputs are.
}
\usage{
\method{plot}{neuralnetc}(x, rep = NULL, ..., file = NULL, type = "network")

gwplot(x, rep = NULL, max = NULL, min = NULL, file = NULL,
  selected.covariate = 1, selected.response = 1, highlight = FALSE,
  type = "p", col = "black", ...)
}
\arguments{
  \item{x}{a fit.}
  \item{rep}{the number of a converged repetition, \code{"best"}, or \code{NULL} for all. For a
    trace, row numbers of \code{\link{runs}(x)}.}
  \item{...}{passed to \code{neuralnet::\link[neuralnet]{plot.nn}}, or graphical parameters.}
  \item{file}{a file in which to save the recorded plot.}
  \item{type}{for \code{plot}, \code{"network"} or \code{"trace"}; for \code{gwplot}, the plot type.}
  \item{max, min}{the limits of the vertical axis.}
  \item{selected.covariate, selected.response}{an input and an output, by name or number.}
  \item{highlight}{whether to draw the best repetition in red.}
  \item{col}{the colour.}
}
\value{Nothing.}
\examples{
set.seed(1)
fit <- neuralnet(case ~ parity + induced, infert, linear.output = FALSE, trace = TRUE)
plot(fit)
plot(fit, type = "trace")
gwplot(fit, selected.covariate = "induced")
}

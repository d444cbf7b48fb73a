\name{plot.neuralnetc}
\alias{plot.neuralnetc}
\alias{gwplot}
\title{Plot a network, its trace or its generalized weights}
\description{
  These draw on the current device. In the network, blue lines are positive weights and orange ones
  negative, and a wider line is a larger weight. A layer's numbers are written if they all fit.

  \code{gwplot} draws one output's slope in one input, at each training row. For a probability that
  is the slope of the log-odds, the generalized weight. For any other output it is the output's own
  slope. Rows where an output is exactly 0 or 1 are left out.
}
\usage{
\method{plot}{neuralnetc}(x, rep = NULL, x.entry = NULL, x.out = NULL,
  radius = 0.15, arrow.length = 0.01, intercept = TRUE,
  intercept.factor = 0, information = TRUE, information.pos = NULL,
  col.entry.synapse = "black", col.entry = "black", col.hidden = "black",
  col.hidden.synapse = NULL, col.out = "black", col.out.synapse = "black",
  col.intercept = NULL, fontsize = 12, dimension = 6, show.weights = TRUE,
  file = NULL, ..., main = NULL, type = "network")

gwplot(x, rep = NULL, max = NULL, min = NULL, file = NULL,
  selected.covariate = 1, selected.response = 1, highlight = FALSE,
  type = "p", col = "black", ...)
}
\arguments{
  \item{x}{a fit.}
  \item{rep}{the number of a converged repetition, \code{"best"}, or \code{NULL} for all. For a
    trace, row numbers of \code{\link{runs}(x)}.}
  \item{x.entry, x.out}{where the inputs and the outputs stand, as shares of the page's width.}
  \item{radius, dimension}{a unit's largest radius is \code{radius / dimension} of the page.}
  \item{arrow.length}{the length of the lines to the names, as a share of the page's width.}
  \item{intercept, information, show.weights}{whether to draw the biases, the error and steps, and
    the numbers.}
  \item{intercept.factor}{how far a bias unit stands towards the next layer, from 0 to 1.}
  \item{information.pos}{the height of the error and steps, as a share of the page.}
  \item{col.entry, col.hidden, col.out}{the colours of the units.}
  \item{col.entry.synapse, col.out.synapse}{the colours of the names.}
  \item{col.hidden.synapse, col.intercept}{one colour for the weights, or for the biases, in place of
    a colour for each sign.}
  \item{fontsize}{the largest size of the text, in points.}
  \item{main}{a title.}
  \item{...}{graphical parameters: those of \code{\link[grid]{gpar}} for the network, and of
    \code{\link{par}} otherwise.}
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

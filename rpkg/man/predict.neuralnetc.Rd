\name{predict.neuralnetc}
\alias{predict.neuralnetc}
\alias{compute}
\title{Apply a network to new data}
\description{
  Columns are found by name. Those with no names, or automatic ones, are taken by position.
}
\usage{
\method{predict}{neuralnetc}(object, newdata = NULL, rep = NULL,
  all.units = FALSE, type = "response", ..., run = NULL)

compute(x, covariate, rep = 1)
}
\arguments{
  \item{object, x}{a fit.}
  \item{newdata, covariate}{a data frame or matrix; if missing, the training data. A vector is one
    row, or one column if there is one predictor.}
  \item{rep}{the number of a usable repetition, several to average, \code{"mean"} for all, or
    \code{"best"} for the lowest validation error or else the lowest error. By default the first, or
    the mean for \code{\link{cv.neuralnet}}.}
  \item{all.units}{whether to return every layer, the inputs first.}
  \item{type}{\code{"class"} for the class with the largest output; \code{"prob"} for each output's
    share of them all, negative ones counting as 0, or the chance of 1 for a lone output. Anything
    else gives the outputs.}
  \item{...}{ignored with a warning, or refused if that would mislead.}
  \item{run}{in place of \code{rep}, row numbers of \code{\link{runs}}, converged or not.}
}
\value{
  \code{predict} gives a matrix, a list of them, or a factor. \code{compute} gives \code{neurons},
  the layers before the output with a column of ones, and \code{net.result}. A mean of
  repetitions has no \code{neurons}.
}
\examples{
set.seed(1)
fit <- neuralnet(Species ~ ., iris, hidden = 3, linear.output = FALSE)
table(iris$Species, predict(fit, iris, type = "class"))
compute(fit, iris[1:2, ])
}

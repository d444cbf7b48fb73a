\name{predict.neuralnetc}
\alias{predict.neuralnetc}
\alias{compute}
\title{Apply a network to new data}
\description{
  Columns are found by name. They are taken by position only if no name is a predictor's.
}
\usage{
\method{predict}{neuralnetc}(object, newdata, rep = 1, all.units = FALSE,
  type = c("response", "prob", "class"), ...)

compute(x, covariate, rep = 1)
}
\arguments{
  \item{object, x}{a fit.}
  \item{newdata, covariate}{a data frame or matrix; if missing, the training data. A vector is one
    row, or one column if there is one predictor.}
  \item{rep}{the number of a converged repetition, or \code{"best"} for the lowest error.}
  \item{all.units}{whether to return every layer, the inputs first.}
  \item{type}{\code{"response"} for the outputs; \code{"prob"} for each class's share of the
    outputs, negative ones counting as 0; \code{"class"} for the class with the largest output.}
  \item{...}{ignored.}
}
\value{
  \code{predict} gives a matrix, a list of them, or a factor. \code{compute} gives \code{neurons},
  the layers before the output with a column of ones, and \code{net.result}.
}
\examples{
set.seed(1)
fit <- neuralnet(Species ~ ., iris, hidden = 3, linear.output = FALSE)
table(iris$Species, predict(fit, iris, type = "class"))
compute(fit, iris[1:2, ])
}

\name{cv.neuralnet}
\alias{cv.neuralnet}
\alias{plot.cv.neuralnet}
\title{Tune and train a network on raw data}
\description{
  Scales the data, picks linear, logistic or softmax outputs to suit the response, and chooses the
  weight decay, and the size if several are given, by cross-validation. Then it trains several
  networks on all rows. The fit predicts their mean.
}
\usage{
cv.neuralnet(formula, data, hidden = NULL, decay = NULL, folds = NULL,
  rep = NULL, ...)

\method{plot}{cv.neuralnet}(x, ..., type = "cv")
}
\arguments{
  \item{formula, data}{as in \code{\link{neuralnet}}.}
  \item{hidden}{the units in each hidden layer, or a list of such shapes to choose among.}
  \item{decay}{the values to try. By default, a path that ends once the loss has stopped falling.}
  \item{folds}{a number of stratified folds, or the label of a fold for each row. It may use the
    columns of \code{data}.}
  \item{rep}{the number of networks to average.}
  \item{...}{other arguments of \code{\link{neuralnet}}, which replace the defaults, but not
    \code{validation} or \code{startweights}. For \code{plot}, graphical parameters.}
  \item{x}{a fit.}
  \item{type}{\code{"cv"} for each candidate's loss and standard error, or a type of
    \code{\link{plot.neuralnetc}}.}
}
\details{
  \code{NULL} stands for a default that suits most data. A run that uses up \code{stepmax} is used as
  it is. Without \code{act.fct}, \code{linear.output = FALSE} gives softmax or logistic outputs. If the
  outputs are chosen in any other way, \code{err.fct} has its default in \code{neuralnet}. One seed gives one result, on any number of threads.
}
\value{
  A fit like that of \code{\link{neuralnet}}, whose element \code{cv} has
  \item{table, best}{a row for each candidate (\code{hidden}, \code{decay}, \code{loss},
    \code{standard.error}), and the number of the chosen one.}
  \item{measure}{the name of the loss.}
  \item{constant.loss, linear.loss}{the loss of a constant, and of no hidden layer.}
  \item{folds, fold}{the number of folds, and each row's.}
}
\examples{
set.seed(1)
fit <- cv.neuralnet(Ozone ~ ., airquality, na.action = na.omit)
fit
plot(fit)
predict(fit, airquality[1:3, ])
}

\name{summary.neuralnetc}
\alias{summary.neuralnetc}
\alias{print.neuralnetc}
\alias{print.summary.neuralnetc}
\alias{coef.neuralnetc}
\alias{fitted.neuralnetc}
\alias{residuals.neuralnetc}
\alias{tidy.neuralnetc}
\alias{glance.neuralnetc}
\alias{augment.neuralnetc}
\alias{tidy}
\alias{glance}
\alias{augment}
\title{Summaries and tables of a fit}
\description{
  The usual methods for a model. The generics \code{tidy}, \code{glance} and \code{augment} are
  those of \pkg{generics}.
}
\usage{
\method{print}{neuralnetc}(x, digits = 5L, ...)
\method{summary}{neuralnetc}(object, rep = "best", ...)
\method{coef}{neuralnetc}(object, rep = 1, ...)
\method{fitted}{neuralnetc}(object, rep = 1, ...)
\method{residuals}{neuralnetc}(object, rep = 1, ...)
\method{tidy}{neuralnetc}(x, rep = 1, ...)
\method{glance}{neuralnetc}(x, rep = 1, ...)
\method{augment}{neuralnetc}(x, newdata = NULL, rep = 1, ...)
}
\arguments{
  \item{x, object}{a fit.}
  \item{rep}{the number of a converged repetition, or \code{"best"}.}
  \item{digits}{the significant digits of the repetitions' figures.}
  \item{newdata}{a data frame, or \code{NULL} for the training data.}
  \item{...}{ignored.}
}
\value{
  \code{summary} holds the shape, the repetitions and one repetition's labelled weights.
  \code{coef} gives a named vector, and \code{fitted} and \code{residuals} a column for each output.
  \code{tidy} gives a row for each weight, \code{glance} one row, and \code{augment} the data with
  \code{.fitted}, \code{.resid} and \code{.class} columns where they apply.
}
\examples{
set.seed(1)
fit <- neuralnet(case ~ parity + induced, infert, linear.output = FALSE)
summary(fit)
coef(fit)
head(cbind(fitted(fit), residuals(fit)))
tidy(fit)
glance(fit)
head(augment(fit))
}

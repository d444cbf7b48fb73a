\name{coef.neuralnetc}
\alias{coef.neuralnetc}
\alias{fitted.neuralnetc}
\alias{residuals.neuralnetc}
\alias{tidy.neuralnetc}
\alias{glance.neuralnetc}
\alias{augment.neuralnetc}
\alias{tidy}
\alias{glance}
\alias{augment}
\title{Tables of a fit}
\description{
  The usual methods for a model. They follow any edit of the fit's \code{weights}. The generics
  \code{tidy}, \code{glance} and \code{augment} are those of \pkg{generics}.
}
\usage{
\method{coef}{neuralnetc}(object, rep = NULL, ...)
\method{fitted}{neuralnetc}(object, rep = NULL, ...)
\method{residuals}{neuralnetc}(object, rep = NULL, ..., type = "response")
\method{tidy}{neuralnetc}(x, rep = NULL, ..., conf.int = FALSE, conf.level = 0.95)
\method{glance}{neuralnetc}(x, rep = NULL, ...)
\method{augment}{neuralnetc}(x, newdata = NULL, rep = NULL, ..., new_data = NULL)
}
\arguments{
  \item{x, object}{a fit.}
  \item{rep}{the repetitions, as in \code{\link{predict.neuralnetc}}.}
  \item{type}{only \code{"response"}: the targets less the outputs.}
  \item{conf.int, conf.level}{whether to add intervals for the weights, and their level.}
  \item{newdata, new_data}{a data frame, or \code{NULL} for the training data.}
  \item{...}{must be empty.}
}
\value{
  \code{coef} gives a named vector, or a column for each of several repetitions. \code{fitted} and
  \code{residuals} give a column for each output. \code{tidy} gives a row for each weight,
  \code{glance} one row, and \code{augment} the data with \code{.fitted}, \code{.resid} and
  \code{.class} columns where they apply.
}
\examples{
set.seed(1)
fit <- neuralnet(case ~ parity + induced + spontaneous, infert, linear.output = FALSE)
coef(fit)
head(cbind(fitted(fit), residuals(fit)))
tidy(fit)
glance(fit)
head(augment(fit))
}

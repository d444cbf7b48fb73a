\name{update.nn}
\alias{update.nn}
\title{Train again with other arguments}
\description{
  Changes the call that made a fit, and evaluates it. Training starts afresh; \code{\link{resume}}
  goes on from where it stopped.
}
\usage{
\method{update}{nn}(object, formula., ..., evaluate = TRUE)
}
\arguments{
  \item{object}{a fit.}
  \item{formula.}{changes to the formula, as in \code{\link{update.formula}}.}
  \item{...}{named arguments to change. \code{NULL} removes one.}
  \item{evaluate}{whether to train, or only to give the call.}
}
\value{A fit, or a call.}
\examples{
set.seed(1)
fit <- neuralnet(case ~ parity + induced, infert, linear.output = FALSE)
update(fit, . ~ . + spontaneous, hidden = 2)
}

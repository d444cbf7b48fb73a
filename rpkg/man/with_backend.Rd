\name{with_backend}
\alias{with_backend}
\alias{use_backend}
\title{Train other packages' neuralnet models here}
\description{
  Packages such as \pkg{caret} call \code{neuralnet::neuralnet} and \code{neuralnet::compute} by
  name. These functions put this package's in their place: \code{with_backend} until \code{expr}
  returns or fails, \code{use_backend} until it is switched off. They hold for this R process and
  its forks; call \code{use_backend()} in any other worker.

  This package's own models for \link[=parsnip_fit]{parsnip}, \link[=caret_model]{caret} and
  \link[=mlr_learners_neuralnetc]{mlr3} need neither.
}
\usage{
with_backend(expr)

use_backend(on = TRUE)
}
\arguments{
  \item{expr}{code to evaluate.}
  \item{on}{\code{TRUE} or \code{FALSE}.}
}
\value{The value of \code{expr}; invisibly, whether the backend was on before.}
\examples{
set.seed(1)
runs(with_backend(neuralnet::neuralnet(case ~ parity, infert)))[1:5]

was_on <- use_backend()
identical(neuralnet::neuralnet, neuralnetc::neuralnet)
use_backend(was_on)
}

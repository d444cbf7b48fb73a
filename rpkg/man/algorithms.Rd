\name{algorithms}
\alias{algorithms}
\alias{kernels}
\title{List the algorithms, their options and the kernels}
\description{
  What \code{algorithm} and \code{control} can be in \code{\link{neuralnet}}.
}
\usage{
algorithms()

kernels()
}
\value{
  \code{algorithms} gives a data frame with a row for each \code{option} of each \code{algorithm},
  with its \code{default}, \code{choices} and \code{help}. \code{kernels} gives the instruction sets
  of this processor that \code{control$kernel} can name, the best first.
}
\examples{
unique(algorithms()$algorithm)
subset(algorithms(), algorithm == "shocking", c(option, default))
kernels()
}

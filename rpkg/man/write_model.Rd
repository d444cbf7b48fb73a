\name{write_model}
\alias{write_model}
\alias{read_model}
\title{Share a model with Python}
\description{
  The model file is versioned JSON with exact weights, the coding of the predictors and the table of
  a cross-validation. The Python package \code{neuralnet_py} reads and writes the same format. A new
  file is read back, and must predict as the fit does, before it replaces the old one. Reading runs
  no code from the file.
}
\usage{
write_model(fit, path)

read_model(path)
}
\arguments{
  \item{fit}{a fit, with its \code{weights} as they are now. Custom functions are refused, as are
    predictors that are not arithmetic, common mathematical functions, \code{scale()}, \code{poly()}
    or \code{factor()} of columns. \code{saveRDS} keeps those.}
  \item{path}{a file name.}
}
\value{
  \code{write_model} gives \code{path}, invisibly. \code{read_model} gives a fit that predicts as the
  saved one did. It has no training data, so it cannot be resumed.
}
\examples{
set.seed(1)
fit <- neuralnet(case ~ education + log(parity), infert, threshold = 0.1)
path <- tempfile(fileext = ".json")
write_model(fit, path)
identical(predict(read_model(path), infert), predict(fit, infert))
unlink(path)
}

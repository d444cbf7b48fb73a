\name{prediction}
\alias{prediction}
\title{Tabulate outputs by distinct covariates}
\description{
  For each distinct row of covariates, gives each repetition's output, the mean response, and the
  fitted values of any other models. A message gives the error of those means.

  It hides \pkg{ROCR}'s function of the same name; write
  \code{ROCR::prediction} for that.
}
\usage{
prediction(x, list.glm = NULL)
}
\arguments{
  \item{x}{a fit.}
  \item{list.glm}{a named list of \code{glm} fits to the same rows.}
}
\value{A list of matrices: \code{rep1} and so on, \code{data}, and one for each \code{glm}.}
\examples{
set.seed(1)
fit <- neuralnet(case ~ induced, infert, err.fct = "ce", linear.output = FALSE)
prediction(fit, list(logit = glm(case ~ induced, binomial(), infert)))
}

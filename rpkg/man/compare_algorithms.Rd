\name{compare_algorithms}
\alias{compare_algorithms}
\alias{print.algorithm_comparison}
\alias{plot.algorithm_comparison}
\title{Compare algorithms from shared starts}
\description{
  Trains one network with each algorithm from the same random starts, and compares each algorithm
  with the first, start by start. This is the method of Figure 5 in Bailey (2015). After
  \code{set.seed(n)} it gives the table that Python's \code{compare_algorithms} gives with
  \code{seed=n}.
}
\usage{
compare_algorithms(formula, data, algorithms = c("rprop+", "arcprop"), rep = 100, ...,
                   test = NULL, weights = NULL, subset = NULL)

\method{print}{algorithm_comparison}(x, digits = 3, ...)

\method{plot}{algorithm_comparison}(x, ...)
}
\arguments{
  \item{formula, data, weights, subset}{as in \code{\link{neuralnet}}.}
  \item{algorithms}{two or more names from \code{\link{algorithms}}. Or a named list that holds a
    list of \code{neuralnet}'s arguments for each, in which \code{algorithm} is the name unless it
    is given.}
  \item{rep}{the number of starts.}
  \item{...}{named arguments of \code{neuralnet} for every algorithm, but for \code{trace} and
    \code{validation}. For the methods, arguments of \code{print} and \code{barplot}.}
  \item{test}{a data frame of more rows like \code{data}, on which each run is scored.}
  \item{x}{a comparison.}
  \item{digits}{the significant digits to print.}
}
\details{
  The measures are \code{steps}, which is \code{Inf} for a run that did not converge;
  \code{ascents}, the share of updates that raised the error; and the final \code{error}.
  \code{test} adds \code{generalisation}, the mean percentage of the outputs' sum that goes to the
  right class, or for a numeric response \code{test.rmse}.
}
\value{
  A list of
  \item{baseline}{the first algorithm's name.}
  \item{table}{a row for each other algorithm and measure: \code{baseline.median} and \code{median};
    the percent of starts from which each scored higher, \code{baseline.higher} and \code{higher};
    the sign test's \code{p.value}; and whether that is \code{significant} at 5\% over the whole
    table, by Bonferroni's rule.}
  \item{runs}{a row for each algorithm and start, with its outcome and scores.}
}
\references{
  Bailey, T. M. (2015). Convergence of RProp and variants. \emph{Neurocomputing}, 159, 90--95.
}
\examples{
set.seed(1)
odd <- seq(1, 150, by = 2)
comparison <- compare_algorithms(Species ~ ., iris[odd, ], c("rprop+", "arcprop", "irprop+"),
  rep = 20, hidden = 3, linear.output = FALSE, threshold = 0.1, test = iris[-odd, ]
)
comparison
plot(comparison)
}

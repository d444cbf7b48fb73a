\name{runs}
\alias{runs}
\alias{resume}
\alias{training_trace}
\title{Inspect and continue repetitions}
\description{
  \code{runs} lists every repetition, converged or not. \code{resume} continues those that ran out
  of steps, and gives the bytes of a fit that had the larger \code{stepmax} from the start.
  \code{training_trace} shows one repetition step by step.
}
\usage{
runs(fit, details = FALSE)

resume(fit, stepmax, threads = NULL, future = FALSE)

training_trace(fit, rep = 1)
}
\arguments{
  \item{fit}{a fit, which may have been through \code{saveRDS}.}
  \item{details}{whether to add the likely \code{cause} of a failure, \code{stalled},
    the counts of \code{rejections}, \code{shocks} and
    \code{clamped.pivots}, and the fast pass's \code{fallbacks}, \code{checked_steps} and
    \code{bound_used}.}
  \item{stepmax}{the new limit, counted from the first step.}
  \item{threads, future}{as in \code{\link{neuralnet}}.}
  \item{rep}{a row number of \code{runs(fit)}.}
}
\value{
  \code{runs} gives a data frame of \code{outcome}, \code{converged}, \code{steps}, \code{error},
  \code{reached.threshold} and the list column \code{weights}, and after \code{validation} also
  \code{validation.error} and \code{best.step}. The outcomes \code{"threshold"}, \code{"tolerance"},
  \code{"validation"}, \code{"budget"} and \code{"edited"} are usable, and \code{"stepmax"},
  \code{"bracketed"} and \code{"non-finite"} are not.

  \code{resume} gives a fit. It refuses one whose \code{weights} were edited.

  \code{training_trace} gives a data frame of \code{step}, \code{error}, \code{reached.threshold},
  \code{slope}, running totals of events, any \code{validation.error} and,
  with \code{trace = "weights"}, each weight. A long run
  is thinned evenly to \code{control$trace_rows} rows.
}
\examples{
set.seed(1)
fit <- suppressWarnings(neuralnet(case ~ parity + induced, infert, stepmax = 10, trace = TRUE))
runs(fit)[1:5]
fit <- resume(fit, stepmax = 1e5)
head(training_trace(fit))
}

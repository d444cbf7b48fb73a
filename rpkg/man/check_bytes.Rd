\name{check_bytes}
\alias{check_bytes}
\title{Check that the Results are Those of neuralnet}
\description{
Trains a spread of small networks under both this package and \pkg{neuralnet}, and compares their
fits and predictions byte for byte. It takes a few seconds. It prints what it found of this
platform's arithmetic, and whether all agree.
}
\usage{
check_bytes(seeds = 1:10)
}
\arguments{
  \item{seeds}{Each of the 20 kinds of fit runs once for each seed, on data drawn from that seed.
    The session's random numbers are left as they were.}
}
\details{
The fits cover \pkg{neuralnet}'s five algorithms, both activations and a custom one, both errors,
saturated units, fixed weights, and predictions for one row and for rows with \code{NA}. They use
the session's BLAS and \code{options(matprod)}.

Findings under \dQuote{Arithmetic} are not faults. Each says how this R differs from the usual, and
what the package does to match it. Some make training slower.
}
\value{
\code{TRUE} if all agree and otherwise \code{FALSE}, invisibly. Its attribute \code{"fits"} is a
data frame with each fit's \code{case}, \code{seed}, \code{steps} and \code{differences}.
}
\examples{
check_bytes(seeds = 1)
}

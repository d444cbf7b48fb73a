\name{neuralnet}
\alias{neuralnet}
\alias{neuralnetc-package}
\title{Train a neural network}
\description{
  A drop-in for \code{neuralnet::\link[neuralnet]{neuralnet}}. After the same \code{set.seed()}, it
  returns the same bytes, and trains in compiled code. The arguments after \code{...} are new. To
  have them chosen for you, use \code{\link{cv.neuralnet}}.
}
\usage{
neuralnet(formula, data, hidden = 1, threshold = 0.01, stepmax = 1e+05,
  rep = 1, startweights = NULL, learningrate.limit = NULL,
  learningrate.factor = list(minus = 0.5, plus = 1.2), learningrate = NULL,
  lifesign = "none", lifesign.step = 1000, algorithm = "rprop+",
  err.fct = "sse", act.fct = "logistic", linear.output = TRUE,
  exclude = NULL, constant.weights = NULL, likelihood = FALSE,
  ..., output.act.fct = NULL, decay = 0, scale = FALSE, weights = NULL,
  validation = NULL, subset = NULL, na.action = NULL, control = list(),
  threads = NULL, trace = FALSE, future = FALSE)
}
\arguments{
  \item{formula}{outputs \code{~} predictors. The left side is split at \code{+} and
    \code{cbind()}, and a factor gives an output for each class. The right side may hold factors,
    text, dates, transforms and interactions.}
  \item{data}{a data frame, or what \code{as.data.frame} makes one of. The values in use must be
    finite, but see \code{na.action}.}
  \item{hidden}{the units in each hidden layer, or 0 for none.}
  \item{threshold}{training has converged once no partial derivative of the error is larger.}
  \item{stepmax}{the most evaluations of the gradient in a repetition.}
  \item{rep}{the number of networks to train, each from its own start.}
  \item{startweights}{\code{NULL} for standard normal draws, a vector, or a fit's \code{weights}.
    It may list all weights or the free ones, one repetition after another.}
  \item{learningrate.limit}{\code{min} and \code{max} of the adaptive rates: by default 1e-10 and
    0.1.}
  \item{learningrate.factor}{the factors \code{minus} and \code{plus} that shrink and grow a rate.}
  \item{learningrate}{the rate of \code{"backprop"}, and the first rate of the algorithms that
    neuralnet lacks, except \code{"lbfgs"}.}
  \item{lifesign}{\code{"none"}, \code{"minimal"} or \code{"full"} progress messages. With them,
    repetitions are trained one at a time.}
  \item{lifesign.step}{the steps between two messages of \code{"full"}.}
  \item{algorithm}{one of those in \code{\link{algorithms}()}.}
  \item{err.fct}{\code{"sse"}, \code{"ce"}, or an elementwise function of outputs and targets.}
  \item{act.fct}{\code{"logistic"}, \code{"tanh"}, \code{"relu"}, \code{"softplus"},
    \code{"linear"}, or an elementwise function.}
  \item{linear.output}{whether the output layer goes without an activation.}
  \item{exclude}{weights to fix: flat positions, or a matrix with columns layer, from and to.}
  \item{constant.weights}{the values of the first of those, in their order. The rest are 0.}
  \item{likelihood}{whether to report AIC and BIC, taking the error as a negative log-likelihood.}
  \item{...}{must be empty. The arguments that follow need their full names.}
  \item{output.act.fct}{the output layer's own activation, in place of \code{linear.output}. With
    \code{"softmax"} the outputs are class probabilities, and \code{err.fct} is the multinomial
    \code{"ce"}.}
  \item{decay}{adds \code{decay / 2} times the sum of the squared free weights, without the biases,
    to what is minimised. The reported error leaves it out.}
  \item{scale}{whether to train on standardised inputs and, for linear outputs, targets. The scaling
    is folded into the weights, so they and the error are in the data's units. \code{threshold} and
    \code{decay} are in the standardised ones.}
  \item{weights}{a factor for each row's error.}
  \item{validation}{rows to hold out: a share, which is drawn within each class, row numbers, or a
    condition. Training stops once their error has not fallen for \code{control$patience} steps, and
    keeps the best weights.}
  \item{subset}{the rows to use.}
  \item{na.action}{such as \code{\link{na.omit}}. By default a missing value is an error.}
  \item{control}{a named list of the algorithm's options; see \code{\link{algorithms}}.}
  \item{threads}{the most threads to use, by default the cores that the process may use. Results do
    not depend on it.}
  \item{trace}{\code{TRUE} or \code{"weights"} to keep a \code{\link{training_trace}}.}
  \item{future}{whether to spread the repetitions over the workers of \code{future::plan()}.}
}
\details{
  As in \code{\link{lm}}, \code{weights}, \code{validation} and \code{subset} may use the columns of
  \code{data}.

  A custom function is differentiated by its first argument with \pkg{Deriv}. Where that fails, give
  the derivative as the function's attribute \code{"derivative"}.
}
\value{
  A list with neuralnet's elements. Its class is \code{"nn"} if neuralnet could have made it, and
  otherwise \code{c("neuralnetc", "nn")}; this package's methods serve both. Its lists of results hold
  the usable repetitions, and \code{\link{runs}} has them all. The methods follow any edit of its
  \code{weights}.

  \code{linear.output} is \code{NA} where neuralnet's own \code{compute} would misread the fit.
}
\seealso{\code{\link{predict.neuralnetc}}, \code{\link{summary.neuralnetc}}, \code{\link{resume}}}
\examples{
set.seed(1)
fit <- neuralnet(Species ~ ., iris, hidden = 3, linear.output = FALSE)
fit

neuralnet(Species ~ ., iris, hidden = 5, algorithm = "lbfgs",
  output.act.fct = "softmax", scale = TRUE, decay = 0.1)

softsign <- function(x) x / (1 + abs(x))
attr(softsign, "derivative") <- function(x) 1 / (1 + abs(x))^2
neuralnet(case ~ education + log(parity), infert, hidden = 2, threshold = 0.1,
  act.fct = softsign, output.act.fct = "logistic", algorithm = "arcprop")
}

# Reads the doubles that with_rsnns.py sends, and prints the median seconds and the trained weights.
# SNNS is called directly, since RSNNS::mlp takes no start weights and does more work a step.
input <- file("stdin", "rb")
take <- function(count = 1) readBin(input, "double", count)
steps <- take()
repeats <- take()
linear_output <- take() == 1
first_rate <- take()
rate_max <- take()
rows <- take()
sizes <- take(take())
depth <- length(sizes)
start <- take(sum((sizes[-depth] + 1) * sizes[-1]))
x <- matrix(take(rows * sizes[1]), rows)
y <- matrix(take(rows * sizes[depth]), rows)

layer_of <- rep(seq_len(depth), sizes)
units <- which(layer_of > 1)
sources <- function(unit) which(layer_of == layer_of[unit] - 1)
unit_starts <- split(start, rep(units, sizes[layer_of[units] - 1] + 1))

create_network <- function() {
  snns <- RSNNS::SnnsRObjectFactory()
  snns$setLearnFunc("Rprop")
  snns$setUpdateFunc("Topological_Order")
  snns$setUnitDefaults(0, 0, 1, 0, 1, "Act_Logistic", "Out_Identity")
  snns$createNet(sizes, fullyConnectedFeedForward = FALSE)
  if (linear_output) snns$setTTypeUnitsActFunc("UNIT_OUTPUT", "Act_IdentityPlusBias")
  for (index in seq_along(units)) {
    snns$setUnitBias(units[index], unit_starts[[index]][1])
    snns$setCurrentUnit(units[index])
    Map(snns$createLink, sources(units[index]), unit_starts[[index]][-1])
  }
  snns$setCurrPatSet(snns$createPatSet(x, y)$set_no)
  snns$shufflePatterns(FALSE)
  snns$DefTrainSubPat()
  snns
}

seconds <- numeric(repeats)
for (index in seq_len(repeats)) {
  snns <- create_network()
  # The third parameter is minus the logarithm of a weight decay.
  parameters <- c(first_rate, rate_max, 30, 0, 0)
  learn <- snns$learnAllPatterns
  began <- Sys.time()
  for (step in seq_len(steps)) learn(parameters)
  seconds[index] <- as.numeric(Sys.time() - began, units = "secs")
}

links <- snns$getCompleteWeightMatrix()
weights <- lapply(units, function(unit) c(snns$getUnitBias(unit), links[sources(unit), unit]))
writeLines(sprintf("%.17g", c(median(seconds), unlist(weights))))

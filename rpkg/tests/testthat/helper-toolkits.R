# Data as users have it. No training row has the class "never" or the place "rare", and all are "a".
awkward <- local({
  table <- data.frame(
    "my class" = factor(
      ifelse(toy$b > 0, "b-1", "\u00e9lev\u00e9 2"), c("\u00e9lev\u00e9 2", "never", "b-1")
    ),
    "2 b`s" = 1000 * toy$b, weights = toy$a, .outcome.1 = toy$hit, text = as.character(toy$group),
    place = factor(toy$group, c("rare", levels(toy$group))), lone = factor("a", c("a", "b")),
    check.names = FALSE
  )
  new <- table[order(toy$b)[c(1, 40, 2)], ]
  new$place[1] <- "rare"
  new$lone[2] <- "b"
  new$weights[3] <- NA
  list(train = table, new = new, classes = replace(new[[1]], 3, NA))
})

# `shares` are the probabilities for awkward$new.
expect_awkward_shares <- function(shares) {
  shares <- unname(as.matrix(shares))
  expect_equal(rowSums(shares), c(1, 1, NA))
  expect_identical(shares[, 2], c(0, 0, NA))
  expect_gt(min(shares[1, 1], shares[2, 3]), 0.8)
}

# Every x has both responses, so only the weights can favour 1.
tied <- data.frame(x = rep(1:10, 2), y = rep(0:1, each = 10), w = rep(c(1, 3), each = 10))

fit <- ours(y ~ a + b, toy, hidden = 3, rep = 2, likelihood = TRUE)

by_hand <- function(layers) {
  layers <- lapply(layers, function(layer) replace(layer, is.na(layer), 0))
  cbind(1, plogis(cbind(1, toy$a, toy$b) %*% layers[[1]])) %*% layers[[2]]
}

test_that("every method follows weights that were edited by hand", {
  first <- fit$weights[[1]]
  edits <- list(
    value = list(list(first[[1]] * 2, first[[2]]), fit$weights[[2]]),
    left_out = list(list(replace(first[[1]], 2, NA), first[[2]])),
    pruned = list(list(first[[1]][, -3], first[[2]][-4, , drop = FALSE])),
    appended = c(fit$weights, list(lapply(first, `-`))), best = fit$weights[2],
    reversed = rev(fit$weights)
  )
  for (weights in edits) {
    edited <- fit
    edited$weights <- weights
    path <- write_model(edited, withr::local_tempfile())
    errors <- vapply(weights, function(layers) sum((toy$y - by_hand(layers))^2) / 2, 0)
    expect_equal(runs(edited)$error, errors)
    expect_equal(predict(edited, toy, rep = "best"), by_hand(weights[[which.min(errors)]]))
    for (i in seq_along(weights)) {
      outputs <- by_hand(weights[[i]])
      flat <- unlist(weights[[i]])
      expect_equal(predict(edited, toy, rep = i), outputs)
      expect_equal(predict(read_model(path), toy, rep = i), outputs)
      expect_equal(unname(coef(edited, rep = i)), replace(flat, is.na(flat), 0))
      expect_equal(unname(fitted(edited, rep = i)), outputs)
      expect_equal(c(residuals(edited, rep = i)), toy$y - c(outputs))
      expect_equal(augment(edited, rep = i)$.fitted, c(outputs))
    }
    expect_identical(lapply(summary(edited, rep = 1)$weights, dim), lapply(weights[[1]], dim))
    expect_identical(runs(edited)$outcome == "edited", !weights %in% fit$weights)
    expect_error(resume(edited, 1e6), "'weights' were edited")
  }
})

test_that("edits that make no network are refused by name", {
  for (layers in list(
    list(fit$weights[[1]][[1]][, -1], fit$weights[[1]][[2]]), lapply(fit$weights[[1]], `/`, 0),
    untrained(y ~ a + b, toy)$weights[[1]], list(1:3), NULL
  )) {
    edited <- fit
    edited$weights[1] <- list(layers)
    expect_error(coef(edited), "'weights'")
    expect_error(runs(edited), "'weights'")
    expect_output(print(edited), "'weights'")
  }
})

test_that("any run can be asked for, or adopted", {
  paused <- suppressWarnings(ours(y ~ a + b, toy, hidden = 3, rep = 2, stepmax = 5))
  outputs <- lapply(runs(paused)$weights, by_hand)
  expect_equal(predict(paused, toy, run = 2), outputs[[2]])
  expect_error(predict(paused, toy, run = 3), "'run'")
  paused$weights <- runs(paused)$weights[2]
  expect_equal(unname(fitted(paused)), outputs[[2]])
  expect_identical(runs(paused)$outcome, c("budget", "stepmax"))
})

# The picture of a network: colour for a weight's sign, width for its size. Lengths are in inches.

sign_colours <- c(positive = "#0072B2", negative = "#D55E00") # Okabe-Ito: colour-blind safe
smallest_font <- 6

# `style` has plot()'s arguments. Call it while drawing, since it measures the page.
network_grob <- function(layers, inputs, outputs, caption, style) {
  page <- c(
    grid::convertWidth(grid::unit(1, "npc"), "in", TRUE),
    grid::convertHeight(grid::unit(1, "npc"), "in", TRUE)
  )
  line <- style$fontsize / 72
  bottom <- 2.6 * line
  height <- max(page[2L] - bottom - (if (is.null(style$main)) 0.5 else 2.5) * line, line)
  counts <- c(length(inputs), vapply(layers, ncol, 0L))
  largest_radius <- style$radius / style$dimension * min(page)
  bias_room <- if (style$intercept) 3 * largest_radius else 0
  spacing <- max(height - bias_room, line) / counts
  radii <- pmin(largest_radius, 0.38 * spacing)
  y <- Map(function(count, gap) bottom + gap * (count - seq_len(count) + 0.5), counts, spacing)

  last <- length(counts)
  left <- fit_names(inputs, spacing[1L], 0.32 * page[1L], style$fontsize)
  right <- fit_names(outputs, spacing[last], 0.22 * page[1L], style$fontsize)
  reach <- style$arrow.length * page[1L] + radii[c(1L, last)]
  ends <- c(left$width + reach[1L] + line, page[1L] - right$width - reach[2L] - line)
  if (!is.null(style$x.entry)) ends[1L] <- style$x.entry * page[1L]
  if (!is.null(style$x.out)) ends[2L] <- style$x.out * page[1L]
  shares <- lengths(layers)^0.2 # a layer with more lines gets more room
  x <- ends[1L] + diff(ends) * cumsum(c(0, shares)) / sum(shares)
  bias <- list(x = x[-last] + style$intercept.factor * diff(x), y = bottom + height - bias_room / 2)

  largest <- max(0, abs(Filter(is.finite, unlist(layers))))
  edges <- lapply(seq_along(layers), function(i) {
    layer_edges(layers[[i]], c(bias$x[i], rep(x[i], counts[i])), c(bias$y, y[[i]]),
                x[i + 1L], y[[i + 1L]], largest, style)
  })
  outlines <- c(style$col.entry[1L], rep(style$col.hidden[1L], last - 2L), style$col.out[1L])
  grid::grobTree(
    lines_grob(do.call(rbind, edges)),
    if (style$show.weights) numbers_grob(edges, largest_radius, style$fontsize),
    names_grob(left, x[1L], y[[1L]], -reach[1L], style$col.entry.synapse, "inputs"),
    names_grob(right, x[last], y[[last]], reach[2L], style$col.out.synapse, "outputs"),
    units_grob(rep(x, counts), unlist(y), rep(radii, counts), rep(outlines, counts)),
    if (style$intercept) bias_grob(bias, min(largest_radius, 0.3 * diff(x)), style),
    caption_grob(caption, largest, page, style)
  )
}

inches <- function(values) grid::unit(values, "in")

text_width <- function(text, size) {
  grid::pushViewport(grid::viewport(gp = grid::gpar(fontsize = size)), recording = FALSE)
  on.exit(grid::popViewport(recording = FALSE))
  grid::convertWidth(grid::stringWidth(text), "in", TRUE)
}

# Shrinks the type first, then skips names that would collide and cuts the middle out of long ones.
fit_names <- function(names, spacing, room, fontsize) {
  size <- min(fontsize, max(smallest_font, 0.85 * 72 * spacing))
  shown <- seq(1L, length(names), by = ceiling(size / 72 / spacing))
  text <- names[shown]
  size <- min(size, max(smallest_font + 1, floor(size * room / max(text_width(text, size)))))
  kept <- floor(nchar(text) * room / text_width(text, size) + 0.01)
  half <- pmax(kept %/% 2 - 1, 1)
  cut <- paste0(substring(text, 1L, half), "...", substring(text, nchar(text) - half + 1))
  text <- ifelse(kept < nchar(text) & nzchar(text), cut, text)
  list(text = text, shown = shown, size = size, width = max(text_width(text, size)))
}

# A row for each line, the largest weights last so that they lie on top.
layer_edges <- function(layer, from_x, from_y, to_x, to_y, largest, style) {
  drawn <- which(is.finite(layer) & layer != 0 & (style$intercept | row(layer) > 1L))
  drawn <- drawn[order(abs(layer[drawn]))]
  weight <- layer[drawn]
  from <- row(layer)[drawn]
  colour <- unname(sign_colours[1L + (weight < 0)])
  if (!is.null(style$col.hidden.synapse)) colour[from > 1L] <- style$col.hidden.synapse[1L]
  if (!is.null(style$col.intercept)) colour[from == 1L] <- style$col.intercept[1L]
  # The more lines there are, the thinner they are, and the more the small ones fade.
  room <- min(1, sqrt(40 / length(drawn)))
  size <- abs(weight) / largest
  data.frame(
    x0 = from_x[from], y0 = from_y[from], x1 = rep(to_x, length(drawn)),
    y1 = to_y[col(layer)[drawn]], weight, colour,
    width = 0.4 + 4 * sqrt(room) * size^0.75,
    alpha = pmin(0.95, 0.02 + 0.7 * room^2 + size^(1 / sqrt(room)))
  )
}

lines_grob <- function(edges) {
  if (nrow(edges) == 0L) {
    return(NULL)
  }
  # PostScript has no transparency.
  if (isFALSE(grDevices::dev.capabilities("semiTransparency")$semiTransparency)) edges$alpha <- 1
  grid::segmentsGrob(
    edges$x0, edges$y0, edges$x1, edges$y1, "in", name = "weights",
    gp = grid::gpar(col = edges$colour, lex = edges$width, alpha = edges$alpha)
  )
}

# Where on its lines a layer's numbers stand furthest apart, or NULL if they cannot all be read.
place_numbers <- function(edges, size, radius) {
  if (nrow(edges) == 0L || nrow(edges) > 30L) {
    return(NULL)
  }
  text <- sprintf("%.3g", edges$weight)
  box <- c(max(text_width(text, size)), 1.4 * size / 72)
  places <- lapply(seq(0.14, 0.86, 0.02), function(share) {
    x <- edges$x0 + share * (edges$x1 - edges$x0)
    y <- edges$y0 + share * (edges$y1 - edges$y0)
    gap <- min(2, stats::dist(cbind(x / box[1L], y / box[2L]), "maximum"))
    is_clear <- min(x - edges$x0, edges$x1 - x) > radius + box[1L] / 2
    list(x = x, y = y, gap = is_clear * gap - abs(share - 0.4) / 100)
  })
  best <- places[[which.max(vapply(places, `[[`, 0, "gap"))]]
  if (best$gap >= 1) data.frame(x = best$x, y = best$y, text, colour = edges$colour)
}

numbers_grob <- function(edges, radius, fontsize) {
  size <- 0.7 * fontsize
  numbers <- do.call(rbind, lapply(edges, place_numbers, size, radius))
  if (is.null(numbers)) {
    return(NULL)
  }
  x <- inches(numbers$x)
  y <- inches(numbers$y)
  grid::grobTree(
    grid::rectGrob(
      x, y, inches(text_width(numbers$text, size) + 0.03), inches(1.1 * size / 72),
      gp = grid::gpar(fill = "white", col = NA)
    ),
    grid::textGrob(
      numbers$text, x, y, name = "numbers", gp = grid::gpar(fontsize = size, col = numbers$colour)
    )
  )
}

# `reach` is negative on the left.
names_grob <- function(names, x, y, reach, colour, name) {
  y <- inches(y[names$shown])
  grid::grobTree(
    grid::segmentsGrob(inches(x), y, inches(x + reach), y),
    grid::textGrob(
      names$text, inches(x + reach + 0.04 * sign(reach)), y, hjust = as.double(reach < 0),
      name = name
    ),
    gp = grid::gpar(col = colour, fontsize = names$size)
  )
}

units_grob <- function(x, y, radius, colour, fill = "white") {
  grid::circleGrob(x, y, radius, "in", gp = grid::gpar(col = colour, fill = fill))
}

bias_grob <- function(bias, radius, style) {
  colour <- style$col.intercept %||% "grey30"
  size <- max(1, min(style$fontsize, 90 * radius))
  grid::grobTree(
    units_grob(bias$x, bias$y, abs(radius), colour, "grey92"),
    grid::textGrob(
      rep("1", length(bias$x)), inches(bias$x), inches(bias$y),
      gp = grid::gpar(col = colour, fontsize = size)
    )
  )
}

# The title, and below the network its error and the key to its lines.
caption_grob <- function(caption, largest, page, style) {
  size <- 0.8 * style$fontsize
  line <- size / 72
  keys <- c(names(sign_colours), sprintf("widest: %.3g", largest))
  starts <- cumsum(c(0, text_width(keys, size) + 3 * line))
  starts <- starts[1:3] + (page[1L] - starts[4L]) / 2
  y <- if (is.null(style$information.pos)) 2.3 * line else style$information.pos * page[2L]
  grid::grobTree(
    if (!is.null(style$main)) {
      grid::textGrob(
        style$main, y = inches(page[2L] - 1.7 * line),
        gp = grid::gpar(fontsize = 1.2 * style$fontsize, fontface = "bold")
      )
    },
    if (style$information) grid::textGrob(caption, y = inches(y), name = "information"),
    if (is.null(style$col.hidden.synapse)) {
      grid::grobTree(
        grid::segmentsGrob(
          starts[1:2], line, starts[1:2] + 1.6 * line, line, "in",
          gp = grid::gpar(col = sign_colours, lex = 3)
        ),
        grid::textGrob(keys, inches(starts + c(2, 2, 1) * line), inches(line), hjust = 0)
      )
    },
    gp = grid::gpar(fontsize = size)
  )
}

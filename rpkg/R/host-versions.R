# Where an older R that we support differs from the present one.

# Before R 4.2, Map() refused an empty argument beside a longer one.
if (getRversion() < "4.2.0") {
  Map <- function(f, ...) { # nolint: object_name_linter.
    if (any(lengths(list(...)) == 0L)) list() else base::Map(f, ...)
  }
}

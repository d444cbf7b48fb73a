# src/core is a symbolic link to ../csrc. A clone made without links has a text file in its place,
# so this puts a fresh copy there. pkgbuild and configure run it from the package's folder.
core <- file.path("src", "core")
origin <- file.path("..", "csrc")
if (dir.exists(origin) && normalizePath(core, mustWork = FALSE) != normalizePath(origin)) {
  unlink(core, recursive = TRUE)
  dir.create(core)
  files <- list.files(origin, full.names = TRUE)
  stopifnot(file.copy(files, core, recursive = TRUE, copy.date = TRUE))
}

"""Each way to install the R package, into an empty library, followed by a fit."""

FIT = """
library <- commandArgs(TRUE)[[1]]
.libPaths(library)
stopifnot(dirname(find.package("neuralnetc")) == normalizePath(library))
fits <- lapply(list(neuralnet::neuralnet, neuralnetc::neuralnet), function(train) {
  set.seed(1)
  train(Species ~ ., iris, hidden = 3, threshold = 0.1, linear.output = FALSE)
})
stopifnot(inherits(fits[[2]], "neuralnetc"), length(fits[[2]]$weights) == 1)
cat(identical(fits[[1]]$result.matrix, fits[[2]]$result.matrix))
"""

INSTALL_GIT = """
arguments <- commandArgs(TRUE)
remotes::install_git(arguments[[1]], subdir = "rpkg", lib = arguments[[2]], dependencies = FALSE)
"""


def test_the_tarball(clone, run, tmp_path):
    run("R", "CMD", "build", clone / "rpkg", cwd=tmp_path)
    (tarball,) = tmp_path.glob("neuralnetc_*.tar.gz")
    run("R", "CMD", "INSTALL", f"--library={tmp_path}", tarball, cwd=tmp_path)
    assert run("Rscript", "-e", FIT, tmp_path, cwd=tmp_path) == "TRUE"


def test_remotes_from_git(clone, run, tmp_path):
    run("Rscript", "-e", INSTALL_GIT, clone.as_uri(), tmp_path, cwd=tmp_path)
    assert run("Rscript", "-e", FIT, tmp_path, cwd=tmp_path) == "TRUE"

"""Each way to install the R package, into an empty library, followed by a fit."""

import pytest

FIT = """
library <- commandArgs(TRUE)[[1]]
.libPaths(library)
stopifnot(dirname(find.package("neuralnetc")) == normalizePath(library))
invisible(capture.output(agrees <- neuralnetc::check_bytes(seeds = 1)))
cat(agrees)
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


@pytest.fixture
def linkless(clone, run, tmp_path):
    run("git", "clone", "--quiet", "-c", "core.symlinks=false", clone, "linkless", cwd=tmp_path)
    assert (tmp_path / "linkless/rpkg/src/core").is_file()
    return tmp_path / "linkless/rpkg"


def test_without_links_or_fortran_and_with_a_compiler_that_fuses(linkless, run, tmp_path):
    makevars = tmp_path / "Makevars"
    makevars.write_text(
        "CC = clang\nCFLAGS = -O1 -march=native -ffp-contract=fast\nFLIBS = -lno-such-library\n"
    )
    install = ("R", "CMD", "INSTALL", f"--library={tmp_path}", linkless)
    run("env", f"R_MAKEVARS_USER={makevars}", *install, cwd=tmp_path)
    assert run("Rscript", "-e", FIT, tmp_path, cwd=tmp_path) == "TRUE"


def test_a_tarball_made_without_links_has_the_core_or_says_how_to_get_it(linkless, run, tmp_path):
    run("R", "CMD", "build", linkless, cwd=tmp_path)
    (tarball,) = tmp_path.glob("neuralnetc_*.tar.gz")
    with pytest.raises(AssertionError, match=r"lacks the C core(?s:.*)Rscript bootstrap\.R"):
        run("R", "CMD", "INSTALL", f"--library={tmp_path}", tarball, cwd=tmp_path)
    run("Rscript", "bootstrap.R", cwd=linkless)
    run("R", "CMD", "build", linkless, cwd=tmp_path)
    assert "neuralnetc/src/core/neuralnet_core.h" in run("tar", "-tf", tarball, cwd=tmp_path)

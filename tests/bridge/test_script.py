"""`neuralnet-py compare SCRIPT.R` on scripts as users write them."""

import subprocess
import sys

import pytest

from neuralnet_py import bridge

FIT = "neuralnet(case ~ parity + induced, infert, hidden = 2, threshold = 0.5)"
# neuralnet ignores start weights that are given as a list, and we use them.
DIFFERENT_FIT = "neuralnet(case ~ parity, infert, hidden = 0, startweights = list(matrix(1:2 / 4)))"


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(*lines):
        path = tmp_path / 'a "quoted" $name.R'
        path.write_text("\n".join(lines) + "\n")
        return path

    return write


def verdicts(report):
    return [call.verdict for call in report.calls]


def test_every_way_of_calling_is_seen_without_a_seed(script):
    path = script(
        "rm(list = ls(all.names = TRUE))",
        "library(neuralnet)",
        "rows <- infert[sample(nrow(infert), 100), ]",
        "fit <- neuralnet(case ~ parity, rows, 2, threshold = 0.5)",
        "stopifnot(identical(fit$call$hidden, 2), identical(fit$call$data, quote(rows)))",
        'is_real <- is.null(attr(fit, "training"))',
        'cat(is_real, commandArgs(TRUE), "\\n", file = "seen", append = TRUE)',
        f"neuralnet::{FIT}",
        "passing_on <- function(...) neuralnet(case ~ induced, rows, ...)",
        "fit <- passing_on(hidden = 0, startweights = rnorm(2))",
        "fit <- do.call(neuralnet, list(case ~ induced, rows, stepmax = 2))",
        f"neuralnetc::{FIT}",
    )
    report = bridge.compare_script(path, ["an argument"])
    assert (report.status, verdicts(report)) == (0, ["identical"] * 5)
    assert path.with_name("seen").read_text() == "TRUE an argument \nFALSE an argument \n"
    assert "5 of 5 calls gave the same bytes" in str(report)
    assert "s saved" in str(report)


def test_caret(script):
    path = script(
        "grid <- data.frame(layer1 = 1:2, layer2 = 0, layer3 = 0)",
        "folds <- caret::trainControl(method = 'cv', number = 2)",
        "caret::train(mpg ~ wt + hp, as.data.frame(scale(mtcars)), method = 'neuralnet',",
        "             tuneGrid = grid, trControl = folds, threshold = 0.3)",
    )
    report = bridge.compare_script(path)
    assert (report.status, verdicts(report)) == (0, ["identical"] * 5)


def test_calls_in_worker_processes(script):
    path = script(
        f"train <- function(seed) {{ set.seed(seed); neuralnet::{FIT}$result.matrix }}",
        "parallel::mclapply(1:4, train, mc.cores = 2)",
    )
    report = bridge.compare_script(path)
    assert (report.status, verdicts(report)) == (0, ["identical"] * 4)


def test_the_users_profile_still_runs(script):
    path = script(FIT)
    path.with_name(".Rprofile").write_text("library(neuralnet)\n")
    assert verdicts(bridge.compare_script(path)) == ["identical"]


@pytest.mark.parametrize("in_profile", [True, False])
def test_use_backend_does_not_hide_a_difference(script, in_profile):
    switch = "neuralnetc::use_backend()"
    path = script("" if in_profile else switch, f"neuralnet::{DIFFERENT_FIT}")
    path.with_name(".Rprofile").write_text(f"{switch}\n" if in_profile else "")
    assert verdicts(bridge.compare_script(path)) == ["different"]


def test_a_difference_is_named_and_fails_the_command(script):
    path = script("library(neuralnet)", FIT, DIFFERENT_FIT, FIT)
    command = [sys.executable, "-m", "neuralnet_py", "compare", path]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert process.returncode == 1
    assert "different: in weights, startweights" in process.stdout
    assert "not comparable" in process.stdout  # the difference changed the random state
    assert "1 of 3 calls" in process.stdout


def test_a_difference_in_labels_alone_is_explained(script):
    path = script("neuralnet::neuralnet(Species ~ ., iris[150:1, ], 0, threshold = 1)")
    (call,) = bridge.compare_script(path).calls
    assert call.verdict == "different"
    assert "names only" in call.detail


def test_a_call_that_only_one_backend_refuses(script):
    report = bridge.compare_script(script("neuralnet::neuralnet(case ~ education, infert, 0)"))
    assert (report.status, verdicts(report)) == (1, ["different"])
    assert "only neuralnet stopped" in report.calls[0].detail
    assert report.our_failure is None


def test_a_call_that_both_refuse(script):
    path = script("library(neuralnet)", "try(neuralnet(case ~ age, infert, algorithm = '?'))", FIT)
    report = bridge.compare_script(path)
    assert (report.status, verdicts(report)) == (0, ["refused", "identical"])


def test_a_call_that_only_one_run_makes(script):
    report = bridge.compare_script(
        script("library(neuralnet)", f"if (length(attr({FIT}, 'training'))) {FIT}")
    )
    assert (report.status, verdicts(report)) == (1, ["identical", "different"])


def test_a_script_that_fails_is_no_success(script):
    report = bridge.compare_script(script(f"neuralnet::{FIT}", "stop('out of coffee')"))
    assert (report.status, verdicts(report)) == (2, ["identical"])
    assert "out of coffee" in str(report)


def test_a_script_without_fits_is_no_success(script):
    report = bridge.compare_script(script("1 + 1"))
    assert report.status == 2
    assert "no neuralnet() call" in str(report)


def test_a_seed_from_the_clock_is_not_taken_for_a_difference(script):
    report = bridge.compare_script(script("set.seed(NULL)", f"neuralnet::{FIT}"))
    assert (report.status, verdicts(report)) == (2, ["not comparable"])


def test_a_missing_script_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.R"):
        bridge.compare_script(tmp_path / "absent.R")


def test_the_command_needs_no_rpy2(script):
    code = "import sys; sys.modules['rpy2'] = None"
    code += "; from neuralnet_py.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, "compare", script(f"neuralnet::{FIT}")]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stderr
    assert "1 of 1 calls gave the same bytes" in process.stdout


def test_a_missing_r_is_named(script, monkeypatch, tmp_path):
    monkeypatch.setenv("R_HOME", str(tmp_path))
    with pytest.raises(ImportError, match="needs R"):
        bridge.compare_script(script(FIT))

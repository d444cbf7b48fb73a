"""The `neuralnet-py` command: its exit status, and its messages when it cannot run."""

import subprocess
import sys

import pytest

from neuralnet_py.cli import main


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "neuralnet_py", *arguments],
        capture_output=True,
        text=True,
        check=False,
    )


def figure5(folder):
    return main(["reproduce", "figure5", "--data", str(folder), "--out", str(folder / "out")])


def test_compare_runs_a_script_with_its_arguments(tmp_path):
    script = tmp_path / "my script.R"
    script.write_text(
        "library(neuralnet)\n"
        "stopifnot(identical(commandArgs(TRUE), c('--units', '2')))\n"
        "set.seed(1)\n"
        "fit <- neuralnet(case ~ parity + induced, infert, hidden = 2, threshold = 0.5)\n"
    )
    finished = command("compare", script, "--units", "2")
    assert finished.returncode == 0, finished.stdout + finished.stderr
    assert "neuralnet(" in finished.stdout


def test_compare_names_a_missing_script(tmp_path):
    finished = command("compare", tmp_path / "absent.R")
    assert finished.returncode == 2
    assert "absent.R" in finished.stderr
    assert "Traceback" not in finished.stderr


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ([], "compare"),
        (["reproduce", "figure9"], "figure3"),
        (["reproduce", "figure5"], "figure5 needs --data"),
        (["reproduce", "all"], "figure5 needs --data"),
        (["reproduce", "figure2", "--seed", "2"], "figure2 takes no --seed"),
        (["reproduce", "figure3", "--starts", "3"], "from 20 to"),
        (["reproduce", "figure3", "--seed", "1.5"], "whole number"),
    ],
)
def test_wrong_usage_says_what_is_expected(arguments, named, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(arguments)
    assert named in capsys.readouterr().err


def test_a_missing_data_file_is_named(tmp_path, capsys):
    assert figure5(tmp_path) == 2
    assert "cancer1.dt: No such file" in capsys.readouterr().err


def test_a_damaged_data_file_is_named_with_its_line(tmp_path, capsys):
    (tmp_path / "cancer1.dt").write_text("bool_in=0\nreal_in=nine\n")
    assert figure5(tmp_path) == 2
    assert "cancer1.dt, line 2" in capsys.readouterr().err


def test_another_problems_file_is_refused(tmp_path, capsys):
    (tmp_path / "cancer1.dt").write_text(
        "bool_in=0\nreal_in=1\nbool_out=1\nreal_out=0\n"
        "training_examples=1\nvalidation_examples=0\ntest_examples=0\n0.5 1\n"
    )
    assert figure5(tmp_path) == 2
    assert "(9, 2, 350, 349)" in capsys.readouterr().err


def test_a_missing_extra_says_how_to_install_it(tmp_path, monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "neuralnet_py.reproduce.figure2", raising=False)
    monkeypatch.setitem(sys.modules, "tqdm", None)
    assert main(["reproduce", "figure2", "--out", str(tmp_path)]) == 2
    assert "[reproduce]" in capsys.readouterr().err

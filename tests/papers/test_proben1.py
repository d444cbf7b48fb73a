"""Reading PROBEN1's format."""

import pytest

from neuralnet_py.reproduce.proben1 import DataFileError, read_proben1

SAMPLE = """\
bool_in=1
real_in=1
bool_out=2
real_out=0
training_examples=2
validation_examples=1
test_examples=1
 1 0.25 1 0
-1 0.5  0 1
 1 0.75 0 1
-1 1e-3 1 0
"""


def read(folder, text):
    path = folder / "sample.dt"
    path.write_bytes(text.encode())
    return read_proben1(path)


@pytest.mark.parametrize(
    "text",
    [
        SAMPLE,
        SAMPLE.replace("\n", "\r\n"),
        SAMPLE.replace("\n", " \n\n"),
        SAMPLE.replace(" ", "\t"),
        SAMPLE.rstrip(),
        "\ufeff" + SAMPLE,
    ],
)
def test_the_test_set_is_all_after_the_training_set(tmp_path, text):
    data = read(tmp_path, text)
    assert data.train_inputs.tolist() == [[1, 0.25], [-1, 0.5]]
    assert data.train_targets.tolist() == [[1, 0], [0, 1]]
    assert data.test_inputs.tolist() == [[1, 0.75], [-1, 0.001]]
    assert data.test_targets.tolist() == [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("real_in=1\n", "", "line 2: expected 'real_in='"),
        ("bool_out=2", "bool_out=two", "line 3: expected 'bool_out='"),
        ("0.5 ", "0,5", "line 9: '0,5' is not a finite number"),
        ("0.5 ", "nan", "line 9: 'nan' is not a finite number"),
        ("0.75 ", "", "line 10: expected 4 values, found 3"),
        ("0.75 0", "0.75 7", "line 10: a boolean output"),
        ("-1 1e-3 1 0\n", "", "line 10: the file ends after 3 examples, but its header promises 4"),
        ("1e-3 1 0\n", "1e-3 1 0\n1 1 1 0\n", "line 12: the file ends after 5 examples"),
        (SAMPLE, "", "line 1: the file ends before its first example"),
    ],
)
def test_damage_is_named_with_its_file_and_line(tmp_path, old, new, message):
    with pytest.raises(DataFileError, match=f"sample.dt, {message}"):
        read(tmp_path, SAMPLE.replace(old, new))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(DataFileError, match=r"absent\.dt: No such file"):
        read_proben1(tmp_path / "absent.dt")

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import neuralnet_py
from neuralnet_py import neuralnet, sklearn, train

ROOT = Path(__file__).parents[2]


def test_there_is_one_version():
    description = (ROOT / "rpkg/DESCRIPTION").read_text()
    assert re.findall(r"(?m)^Version: (.*)", description) == [neuralnet_py.__version__]
    assert f"\n## {neuralnet_py.__version__}" in (ROOT / "CHANGELOG.md").read_text()
    printed = subprocess.check_output(
        [sys.executable, "-m", "neuralnet_py", "--version"], text=True
    )
    assert printed == f"neuralnet-py {neuralnet_py.__version__}\n"


def test_neuralnet_has_the_arguments_of_train():
    with_formula, with_arrays = (
        list(inspect.signature(function).parameters.values()) for function in (neuralnet, train)
    )
    assert with_formula[2:-1] == with_arrays[2:]


@pytest.mark.parametrize("module", [neuralnet_py, sklearn])
def test_everything_public_is_documented(module):
    public = {name: getattr(module, name) for name in module.__all__}
    for name, value in list(public.items()):
        ours = [base for base in getattr(value, "__mro__", []) if "neuralnet_py" in base.__module__]
        members = (member for base in ours for member in vars(base).items())
        public |= {
            f"{name}.{key}": member
            for key, member in members
            if (inspect.isfunction(member) or isinstance(member, property))
            and not key.startswith(("_", "set_"))
            and key not in getattr(value, "__dataclass_fields__", ())
        }
    assert [name for name, value in public.items() if not value.__doc__] == []

"""The bridge to R: compare with the real neuralnet, and convert fits exactly.

Importing it needs no R, and `compare_script` no rpy2. Without R, rpy2 or neuralnet, its functions
say what to install.
"""

from ._arithmetic import r_arithmetic
from ._compare import Comparison, compare
from ._from_r import from_r
from ._script import compare_script
from ._script_report import CallComparison, ScriptComparison
from ._to_r import to_r

__all__ = [
    "CallComparison",
    "Comparison",
    "ScriptComparison",
    "compare",
    "compare_script",
    "from_r",
    "r_arithmetic",
    "to_r",
]

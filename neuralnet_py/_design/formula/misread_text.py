"""Refusing numbers and dates that were read as text, where each would silently become a category.

One stray "?", a decimal comma or a currency sign is enough to make a file's column text.
"""

import re

_MOST_CODES = 10
_PATTERNS = {
    "numbers": re.compile(r"[-+$€£ ]*[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?[%€ ]*$"),
    "dates": re.compile(r"[0-9]{1,4}[-/][0-9]{1,2}[-/][0-9]{1,4}"),
}
_CONVERTERS = {"numbers": "pandas.to_numeric", "dates": "pandas.to_datetime"}


def check_not_misread(levels: list[str], subject: str) -> None:
    for kind, pattern in _PATTERNS.items():
        others = [level for level in levels if not pattern.match(level)]
        if len(levels) - len(others) > max(_MOST_CODES, len(levels) / 2):
            example = f", and {others[0]!r}" if others else f", such as {levels[0]!r}"
            raise ValueError(
                f"{subject} holds {kind} as text{example}. Convert it with {_CONVERTERS[kind]}, "
                "or to a categorical."
            )

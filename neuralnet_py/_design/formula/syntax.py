"""Parsing formulas, and printing their parts as R does.

formulaic's own parser takes the inside of a call for Python, where `^` is exclusive or, `&` binds
tighter than `<` and `Sepal.Length` is an attribute. So expressions are read here, by R's rules.
"""

import ast
import re
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from ..labels import label


@dataclass(frozen=True)
class Name:
    name: str


@dataclass(frozen=True)
class Literal:
    value: bool | int | float | str | None


@dataclass(frozen=True)
class Apply:
    """A call, an operator, or "(" for parentheses."""

    function: str
    arguments: tuple["Syntax", ...]
    keywords: tuple[tuple[str, "Syntax"], ...] = ()


Syntax: TypeAlias = Name | Literal | Apply

_NAME = r"(?:[^\W\d]|\.(?!\d))[\w.]*"
_TOKEN = re.compile(
    rf"""\s*(?:
    (?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?L?)
  | (?P<name>{_NAME})
  | (?P<quoted>`(?:[^`\\]|\\.)+`)
  | (?P<text>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')
  | (?P<symbol>\*\*|[<>=!]=|%(?:in|/|)%|\S)
  | (?P<end>\Z))""",
    re.VERBOSE | re.DOTALL,
)
_FRAME_COLUMN = re.compile(rf"""{_NAME}(?:\$|\[+(["'])(.*?)\1\]+)""")  # d$a or d["a"]
_BINARY = {
    "|": 1,
    "&": 2,
    **dict.fromkeys(["==", "!=", "<", "<=", ">", ">="], 4),
    **dict.fromkeys("+-", 5),
    **dict.fromkeys("*/", 6),
    **dict.fromkeys(["%%", "%/%", "%in%"], 7),
    ":": 8,
    "^": 10,
}
_UNARY = {"!": 3, "+": 9, "-": 9}
_UNSPACED = {"/", "%%", "%/%", ":", "^"}
_ESCAPES = {"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"}
_UNESCAPED = {escape: character for character, escape in _ESCAPES.items()} | {r"\`": "`"}
_CONSTANTS = {"TRUE": True, "FALSE": False, "NULL": None}
_RESERVED = {*_CONSTANTS, "if", "else", "repeat", "while", "function", "for", "next", "break"}
_RESERVED |= {"in", "Inf", "NaN", "NA"}


class _Token(NamedTuple):
    kind: str
    text: str
    position: int


def parse(formula: str) -> tuple[Syntax, Syntax]:
    """Give the two sides of a formula."""
    parser = _Parser(formula)
    left = parser.expression()
    parser.expect("~")
    right = parser.expression()
    parser.expect("")
    return left, right


class _Parser:
    def __init__(self, formula: str) -> None:
        self._formula = formula
        self._tokens = [
            _Token(kind, "^" if match[kind] == "**" else match[kind], match.start(kind))
            for match in _TOKEN.finditer(formula)
            if (kind := match.lastgroup)
        ][::-1]

    def expression(self, weakest: int = 0) -> Syntax:
        left = self._operand()
        while (strength := _BINARY.get(self._tokens[-1].text, 0)) > weakest:
            operator = self._tokens.pop().text
            right = self.expression(strength - (operator == "^"))
            left = Apply(operator, (left, right))
        return left

    def expect(self, text: str) -> None:
        if not self._accept(text):
            raise self._error(repr(text) if text else "an operator")

    def _accept(self, text: str) -> bool:
        return self._tokens[-1].text == text and bool(self._tokens.pop())

    def _operand(self) -> Syntax:
        kind, text, _ = self._tokens[-1]
        if kind == "end" or (kind == "symbol" and text not in "!+-({["):
            raise self._error("a name, a number or '('")
        if kind == "text":
            return Literal(self._text())
        self._tokens.pop()
        if kind == "number":
            return Literal(float(text.rstrip("L")))
        if kind == "quoted":
            return Name(re.sub(r"\\.", lambda m: _UNESCAPED.get(m[0], m[0]), text[1:-1]))
        if kind == "name":
            if self._accept("("):
                return self._call(text, ")")
            return Literal(_CONSTANTS[text]) if text in _CONSTANTS else Name(text)
        if text in _UNARY:
            return Apply(text, (self.expression(_UNARY[text]),))
        if text == "[":
            return self._call("c", "]")
        inside = self.expression()
        self.expect(")" if text == "(" else "}")
        return Apply("(" if text == "(" else "I", (inside,))

    def _text(self) -> str:
        try:
            value = str(ast.literal_eval(self._tokens[-1].text))
        except (SyntaxError, ValueError):
            raise self._error("text with valid escapes") from None
        self._tokens.pop()
        return value

    def _call(self, function: str, closing: str) -> Apply:
        arguments: list[Syntax] = []
        keywords: list[tuple[str, Syntax]] = []
        while not self._accept(closing):
            if (arguments or keywords) and not self._accept(","):
                raise self._error(f"',' or {closing!r}")
            argument = self.expression()
            if isinstance(argument, Name) and self._accept("="):
                keywords.append((argument.name, self.expression()))
            else:
                arguments.append(argument)
        return Apply(function, tuple(arguments), tuple(keywords))

    def _error(self, expected: str) -> ValueError:
        kind, text, position = self._tokens[-1]
        found = "its end" if kind == "end" else repr(text)
        if (
            text in ("$", "[")
            and (bare := _FRAME_COLUMN.sub(_bare, self._formula)) != self._formula
        ):
            return ValueError(f"Name the columns alone in 'formula': write {bare}.")
        before = self._formula[max(0, position - 30) : position]
        return ValueError(
            f"'formula' needs {expected} after {before!r}, but has {found}. Write it as "
            "'response ~ predictors', with `backticks` around names that hold spaces or symbols."
        )


def _bare(column: re.Match[str]) -> str:
    return quote(column[2]) if column[2] else ""


def quote(name: str) -> str:
    """Write a name so that a formula reads it as that name."""
    if re.fullmatch(_NAME, name) and name not in _RESERVED and name[0] != "_":
        return name
    return _enclose(name, "`")


def _enclose(text: str, mark: str) -> str:
    escapes = {**_ESCAPES, mark: "\\" + mark}
    return mark + "".join(escapes.get(character, character) for character in text) + mark


def deparse(syntax: Syntax) -> str:
    match syntax:
        case Name(name):
            return quote(name)
        case Literal(str(text)):
            return _enclose(text, '"')
        case Literal(value):
            return "NULL" if value is None else label(value)
    parts = [*map(deparse, syntax.arguments)]
    parts += [f"{quote(key)} = {deparse(value)}" for key, value in syntax.keywords]
    function = syntax.function
    if function in _BINARY and len(parts) == 2:
        return (function if function in _UNSPACED else f" {function} ").join(parts)
    if function in _UNARY:
        return function + parts[0]
    return f"{function.rstrip('(')}({', '.join(parts)})"

"""Expanding a formula into its responses and terms, in R's order."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from .syntax import Apply, Literal, Name, Syntax, deparse, parse

MAX_TERMS = 100_000

Term = tuple[Syntax, ...]  # variables, in the order in which the formula first names them
# A set of terms that keeps their order. Each is the ascending numbers of its variables.
_Terms = dict[tuple[int, ...], None]


@lru_cache(maxsize=32)
def expand(
    formula: str, columns: tuple[str, ...]
) -> tuple[list[tuple[str | None, Syntax]], list[Term], list[Name]]:
    """Give the responses with any names given to them, the terms, and every bare name."""
    left, right = parse(formula)
    responses = list(dict.fromkeys(_responses(left)))
    used = {name.name for _, response in responses for name in _names(response)}
    expansion = _Expansion([Name(column) for column in columns if column not in used])
    for _, response in responses:
        expansion.variable(response)
    ordered = sorted(expansion.terms(right), key=len)
    variables = list(expansion.variables)
    terms = [tuple(variables[number] for number in term) for term in ordered]
    if not terms:
        raise ValueError("'formula' has no predictors.")
    return responses, terms, [v for v in variables if isinstance(v, Name)]


def _summands(syntax: Syntax, signs: str) -> list[tuple[str, Syntax]]:
    """Flatten a + b - c without recursion, since a formula may list thousands of columns."""
    parts = []
    while isinstance(syntax, Apply) and syntax.function in signs and len(syntax.arguments) == 2:
        parts.append((syntax.function, syntax.arguments[1]))
        syntax = syntax.arguments[0]
    return [("+", syntax), *reversed(parts)]


def _responses(syntax: Syntax) -> Iterator[tuple[str | None, Syntax]]:
    for _, part in _summands(syntax, "+"):
        match part:
            case Apply("(", (inside,)):
                yield from _responses(inside)
            case Apply("cbind", arguments, keywords):
                if arguments and keywords:
                    raise ValueError("In 'formula', name all of cbind()'s arguments or none.")
                yield from ((None, argument) for argument in arguments)
                yield from keywords
            case _:
                yield None, part


def _names(syntax: Syntax) -> Iterator[Name]:
    if isinstance(syntax, Name):
        yield syntax
    elif isinstance(syntax, Apply):
        for argument in (*syntax.arguments, *(value for _, value in syntax.keywords)):
            yield from _names(argument)


class _Expansion:
    def __init__(self, dot: list[Name]) -> None:
        self._dot = dot
        self.variables: dict[Syntax, int] = {}

    def variable(self, syntax: Syntax) -> tuple[int]:
        return (self.variables.setdefault(syntax, len(self.variables)),)

    def terms(self, syntax: Syntax) -> _Terms:
        terms: _Terms = {}
        for sign, part in _summands(syntax, "+-"):
            if sign == "+":
                terms |= self._summand(part)
            elif part == Literal(1):
                raise _no_intercept("- 1")
            else:
                for term in self._summand(part):
                    terms.pop(term, None)
        return terms

    def _summand(self, syntax: Syntax) -> _Terms:
        match syntax:
            case Name("."):
                return dict.fromkeys(map(self.variable, self._dot))
            case Literal(1):
                return {}
            case Literal(0) | Apply("-", (Literal(1),)):
                raise _no_intercept(deparse(syntax))
            case Apply("-", (inside,)):
                self.terms(inside)  # which leaves it out of nothing
                return {}
            case Apply("(" | "+", (inside,)):
                return self.terms(inside)
            case Apply(":" | "*" | "/" as operator, (left, right)):
                return _combine(operator, self.terms(left), self.terms(right))
            case Apply("%in%", (left, right)):
                inner, outer = self.terms(left), self.terms(right)
                return _combine(":", inner, {_term(n for term in outer for n in term): None})
            case Apply("^", (base, Literal(float(power)))) if power >= 1 and power.is_integer():
                terms = factors = self.terms(base)
                for _ in range(min(int(power), len(factors)) - 1):
                    terms = _combine(":", factors, terms)
                return terms
            case Literal() | Apply("^" | "offset"):
                raise ValueError(
                    f"'formula' cannot have the term {deparse(syntax)}. Put arithmetic inside I(); "
                    "subtract an offset from the response."
                )
        return {self.variable(syntax): None}


def _no_intercept(text: str) -> ValueError:
    return ValueError(
        f"'formula' cannot drop the intercept with {text!r}: every unit has a bias. "
        "Use 'exclude' to fix biases at 0."
    )


def _term(numbers: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(set(numbers)))


def _combine(operator: str, left: _Terms, right: _Terms) -> _Terms:
    """Cross or nest two sets of terms."""
    if not left or not right:
        raise ValueError(f"In 'formula', {operator!r} needs predictors on both sides.")
    if len(left) * len(right) > MAX_TERMS:
        raise ValueError(f"'formula' crosses more than {MAX_TERMS} pairs of terms.")
    outer = [_term(n for term in left for n in term)] if operator == "/" else left
    crossed = dict.fromkeys(_term(one + other) for one in outer for other in right)
    return {":": {}, "/": left, "*": left | right}[operator] | crossed

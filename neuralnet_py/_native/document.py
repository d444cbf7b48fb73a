"""Parsing a model file's JSON, which the core checks."""

import codecs
import json
from array import array
from collections.abc import Callable
from typing import Any

from .._cffi import ffi, lib
from .core import text

VERSION: int = lib.NN_MODEL_FILE_VERSION
_CONSTANTS = {None: lib.NN_NULL, False: lib.NN_FALSE, True: lib.NN_TRUE}


class _Repeating(dict[str, Any]):
    """An object with a key twice, which a dict alone would hide from the core."""

    pairs: list[tuple[str, Any]]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        members = _Repeating(members)
        members.pairs = pairs
    return members


def parse(content: bytes) -> Any:
    """Give a valid document, with every number a float. A ValueError says what is damaged."""
    content = content.removeprefix(codecs.BOM_UTF8)
    _require(lib.nn_model_text_check, content, len(content))
    try:
        # Adding 0 reads "-0" as R does.
        document = json.loads(content, parse_int=lambda x: float(x) + 0, object_pairs_hook=_object)
    except ValueError as error:
        raise ValueError(f"it is not JSON ({error})") from None
    _check(document)
    return document


def _require(check: Callable[..., int], *arguments: object) -> None:
    """Unlike `core.call`, this does not respell the message, which quotes the file."""
    message = ffi.new("nn_message *")
    if (status := check(*arguments, message)) != lib.NN_OK:
        raise (ValueError if status == lib.NN_INVALID else MemoryError)(text(message.text))


def _check(document: object) -> None:
    kinds, numbers = bytearray(), array("d")
    texts: list[str] = []

    def add(value: Any) -> None:
        if isinstance(value, str):
            kinds.append(lib.NN_TEXT)
            texts.append(value)
        elif isinstance(value, dict):
            pairs = value.pairs if isinstance(value, _Repeating) else value.items()
            kinds.append(lib.NN_OBJECT)
            numbers.append(len(pairs))
            for key, member in pairs:
                texts.append(key)
                add(member)
        elif isinstance(value, float):
            kinds.append(lib.NN_NUMBER)
            numbers.append(value)
        elif not isinstance(value, list):
            kinds.append(_CONSTANTS[value])
        elif set(map(type, value)) == {float}:
            kinds.append(lib.NN_NUMBERS)
            numbers.fromlist([len(value), *value])
        else:
            kinds.append(lib.NN_LIST)
            numbers.append(len(value))
            for item in value:
                add(item)

    add(document)
    joined = "\0".join([*texts, ""]).encode()
    sequences = (
        *(ffi.from_buffer("uint8_t[]", kinds), len(kinds)),
        *(ffi.from_buffer("double[]", numbers), len(numbers)),
        *(ffi.from_buffer("char[]", joined), len(joined)),
    )
    _require(lib.nn_model_check, ffi.new("nn_document *", sequences))
